"""Times whole answers from outside: a line into `sage-cli chat --json`, and its response out."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import IO

import duckdb
from row import Row
from workspace import STUDY, Workspace, environment

LINES = Path(__file__).with_name("questions.txt").read_text().splitlines()
QUESTIONS = [line for line in LINES if line and not line.startswith("#")]


class Chat:
    def __init__(self, workspace: Workspace, home: Path, trace: IO | None = None):
        command = [workspace.cli, "chat", "--study", STUDY, "--json", "--reader", "built-in"]
        env = environment(home) | ({"SAGE_TRACE": "1"} if trace else {})
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=trace)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def send(self, request: dict) -> bytes:
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return self.process.stdout.readline()

    def ask(self, question: str) -> tuple[float, dict]:
        """The milliseconds that a new conversation's first answer took, and the response."""
        self.send({"reset": True})
        started = time.perf_counter()
        line = self.send({"ask": question})
        ms, response = (time.perf_counter() - started) * 1000, json.loads(line)
        is_verified = all(check["outcome"] == "passed" for check in response["verification"])
        if response["type"] != "answer" or response["cached"] or not is_verified:
            sys.exit(f'"{question}" did not get a fresh, verified answer: {line[:600].decode(errors="replace")}')
        return ms, response

    def resident_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6


def p95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def side_by_side(workspace: Workspace, times: int, rounds: int) -> tuple[list[float], list[float]]:
    """Each answer's time, and that of its own SQL run straight after it. The first round counts like the others."""
    home = workspace.home(times)
    whole, bare, steps = defaultdict(list), defaultdict(list), defaultdict(list)
    cut = next(home.glob("studies/*/*.duckdb"))
    with Chat(workspace, home) as chat, duckdb.connect(cut, read_only=True) as database:
        for question in QUESTIONS * rounds:
            ms, response = chat.ask(question)
            whole[question].append(ms)
            started = time.perf_counter()
            database.execute(response["methodology"]["sql"]).fetchall()
            bare[question].append((time.perf_counter() - started) * 1000)
            for step in response["methodology"]["steps"]:
                steps[step["step"]].append(step["ms"])
    print(f"\nAt {times}x, median ms of the whole answer and of its bare SQL:", file=sys.stderr)
    for question in QUESTIONS:
        print(f"{median(whole[question]):8.1f} {median(bare[question]):7.1f}  {question}", file=sys.stderr)
    print("By step:", ", ".join(f"{step} {median(ms):.1f}" for step, ms in steps.items()), file=sys.stderr)
    return sum(whole.values(), []), sum(bare.values(), [])


def within(workspace: Workspace, work: str, times: int, rounds: int, most_ms: int) -> Row:
    whole, bare = side_by_side(workspace, times, rounds)
    measured = f"p95 {p95(whole):.0f} ms, median {median(whole):.0f} ms; bare SQL's median {median(bare):.0f} ms"
    return Row(work, f"p95 at most {most_ms} ms", measured, p95(whole) <= most_ms)


def on_pilot(workspace: Workspace) -> Row:
    return within(workspace, "A whole answer on the pilot", times=1, rounds=10, most_ms=30)


def reading(workspace: Workspace) -> Row:
    """The reader's own step, and the whole response to the most tangled questions that the limits let in."""
    tangles = ["rash or not nausea and ", "women and not men or ", "not ALT over 3 or AST under 2 and ", "and or not "]
    with Chat(workspace, workspace.home(1)) as chat:
        steps = (step for question in QUESTIONS * 10 for step in chat.ask(question)[1]["methodology"]["steps"])
        read = p95([step["ms"] for step in steps if step["step"] == "extract"])
        slowest = 0.0
        for words in tangles:
            for times in [10, 2000]:
                started = time.perf_counter()
                chat.send({"ask": f"How many had {words * times}"[:2000]})
                slowest = max(slowest, time.perf_counter() - started)
    target = "p95 at most 10 ms; 2,000 tangled characters within 1 s"
    return Row("Reading a question", target, f"p95 {read:.1f} ms; {slowest:.2f} s", read <= 10 and slowest <= 1)


def many_thresholds(workspace: Workspace) -> Row:
    tests = ["ALT", "AST", "sodium", "potassium", "glucose", "creatinine", "albumin", "calcium", "chloride", "bilirubin"]
    thresholds = [f"{test} over {limit}" for limit in range(1, 7) for test in tests]
    figures, holds = [], True
    with Chat(workspace, workspace.home(1)) as chat:
        for count in [12, 60]:
            chat.send({"reset": True})
            started = time.perf_counter()
            response = json.loads(chat.send({"ask": f"How many subjects had {' and '.join(thresholds[:count])}?"}))
            seconds = time.perf_counter() - started
            outcome = (response.get("error") or {}).get("code", response["type"])
            figures.append(f"{count}: {outcome} in {seconds:.2f} s")
            holds &= outcome in ("answer", "unsupported") and seconds <= 2
    return Row('Lab thresholds joined by "and"', "An answer or a refusal within 2 s", "; ".join(figures), holds)


def at_ten(workspace: Workspace) -> Row:
    whole, bare = map(median, side_by_side(workspace, times=10, rounds=10))
    measured = f"{whole / bare:.1f} times: {whole:.0f} ms against {bare:.0f} ms"
    return Row("A whole answer at 10 times", "Median at most 2 times its bare SQL", measured, whole <= 2 * bare)


def at_hundred(workspace: Workspace) -> Row:
    return within(workspace, "A whole answer at 100 times", times=100, rounds=5, most_ms=500)


def long_run(workspace: Workspace) -> Row:
    """Compares the last stretch with the second, as the first holds the warming of DuckDB's buffers."""
    stretch = 20 * len(QUESTIONS)
    times, memory = [], []
    with Chat(workspace, workspace.home(1)) as chat:
        for question in islice(cycle(QUESTIONS), 5000):
            times.append(chat.ask(question)[0])
            memory.append(chat.resident_mb())
    (early_ms, late_ms), (early_mb, late_mb) = (
        (median(values[stretch : 2 * stretch]), median(values[-stretch:])) for values in (times, memory)
    )
    measured = f"Median {early_ms:.0f} ms then {late_ms:.0f} ms; {early_mb:.0f} MB then {late_mb:.0f} MB"
    holds = late_ms <= 1.1 * early_ms and late_mb <= 1.1 * early_mb
    return Row("5,000 questions in one run", "Latency and memory grow by at most 10%", measured, holds)
