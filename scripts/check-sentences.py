"""Checks that each number in an answer's sentence stands the same in its tables. Takes the scorer's dumps."""

import json
import re
import sys

NUMBER = re.compile(r"(?<![\w.])[<>]?-?\d+(?:\.\d+)?")
CLAIM = "Your figure of"


def numbers(text: str) -> set[str]:
    return set(NUMBER.findall(text.replace("p < ", "p <").replace("p > ", "p >")))


def texts(part: object) -> list[str]:
    """What a table shows, and not what its cells open."""
    if isinstance(part, dict):
        return [text for name, own in part.items() if not name.endswith("opens") for text in texts(own)]
    if isinstance(part, list):
        return [text for own in part for text in texts(own)]
    return [part] if isinstance(part, str) else []


def strays(response: dict) -> set[str]:
    tables = [own for own in response["exhibits"] if own["kind"] != "figure"]
    lengths = {str(len(table.get("lines", []))) for table in tables}
    # A threshold or a visit is the question's own number, and no result.
    how = response["methodology"]
    asked = texts([how["restated"], how["filters_applied"]])
    sentence = response["answer"].split(CLAIM)[0].replace("**", "")
    shown = numbers(" | ".join(texts(tables) + asked))
    # FDA's tables print a count of 0 with no percent.
    return numbers(sentence) - shown - lengths - ({"0.0"} if "0" in shown else set())


def main() -> None:
    responses = [json.loads(line)["response"] for path in sys.argv[1:] for line in open(path, encoding="utf-8")]
    answers = [response for response in responses if response.get("type") == "answer"]
    faults = [f"{sorted(found)} in: {answer['answer']}" for answer in answers if (found := strays(answer))]
    print(*faults, f"{len(answers) - len(faults)} of {len(answers)} sentences give only numbers of their tables.", sep="\n")
    sys.exit(bool(faults) or not answers)


if __name__ == "__main__":
    main()
