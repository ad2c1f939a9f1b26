"""Expected counts for FDA's Standard Safety Tables and Figures, from the guide and the data alone.

    python -B tests/review/guide.py SHARED > tests/review/guide.jsonl

SHARED holds the studies, their loader and the guide's limits. Needs pandas, pyarrow, pyreadstat
and duckdb. Nothing here comes from the app, so that one mistake cannot hide in both.
"""

import argparse
import csv
import hashlib
import json
import operator
import runpy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

Line = dict[str, Any]
Lines = Iterator[Line]
Limit = dict[str, str]

# Only the datasets that the tables need, since reading is most of the run.
STUDIES = {
    "pilot": ["adsl", "adae", "advs", "adlbc", "adlbh"],
    "pharmaverse": ["adsl", "adae", "advs", "adlb", "ds"],
    "roche-random": ["adsl", "adae", "advs", "adlb"],
}
POPULATIONS = {
    "ITTFL": "ITT population",
    "SAFFL": "Safety population",
    # The guide has no row for these, so they go by their own names.
    **{f: f for f in ("EFFFL", "COMP8FL", "COMP16FL", "COMP24FL", "BMEASIFL", "BEP01FL")},
}
SUBGROUPS = {"SEX": "Sex", "AGEGR1": "Age group, years", "RACE": "Race", "ETHNIC": "Ethnicity"}
CRITERIA = {
    "AESDTH": "Death",
    "AESLIFE": "Life-threatening",
    "AESHOSP": "Initial or prolonged hospitalization",
    "AESDISAB": "Disability or permanent damage",
    "AESCONG": "Congenital anomaly or birth defect",
    "AESMIE": "Other",
}
SEVERITIES = ["MILD", "MODERATE", "SEVERE"]
ACTIONS = ["DRUG INTERRUPTED", "DOSE REDUCED", "DOSE RATE REDUCED"]
MONTH = 30.4375

# Test: its codes, its unit in the data, and one of the guide's units in that unit. The factors are
# those that the laboratory used, so dividing gives back exactly what it measured. A test that is
# judged by a ratio needs neither.
TESTS = {
    "Sodium": (["SODIUM"], "mmol/L", "1"),
    "Potassium": (["K", "POTAS"], "mmol/L", "1"),
    "Chloride": (["CL"], "mmol/L", "1"),
    "Blood urea nitrogen": (["BUN"], "mmol/L", "0.357"),
    "Glucose": (["GLUC"], "mmol/L", "0.05551"),
    "Calcium": (["CA"], "mmol/L", "0.2495"),
    "Phosphate": (["PHOS"], "mmol/L", "0.3229"),
    "Total protein": (["PROT"], "g/L", "10"),
    "Albumin": (["ALB"], "g/L", "10"),
    "CPK": (["CK"], "", "1"),
    "Creatinine": (["CREAT"], "", "1"),
    "Alkaline phosphatase": (["ALP", "ALKPH"], "", "1"),
    "ALT": (["ALT"], "", "1"),
    "AST": (["AST"], "", "1"),
    "Total bilirubin": (["BILI"], "", "1"),
    "Total cholesterol": (["CHOL", "CHOLES"], "mmol/L", "0.02586"),
    "WBC": (["WBC"], "10^9/L", "1"),
    "Hemoglobin": (["HGB"], "mmol/L", "0.6206"),
    "Platelets": (["PLAT"], "10^9/L", "0.001"),
    "Lymphocytes": (["LYM", "LYMPH"], "10^9/L", "0.001"),
    "Eosinophils": (["EOS"], "10^9/L", "0.001"),
}
OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Result(NamedTuple):
    subject: str
    day: int
    value: Fraction
    upper: Fraction | None
    below: bool  # Reported as "<value".

    @property
    def multiple(self) -> Fraction | None:
        return self.value / self.upper if self.upper else None


def hidden(term: str) -> str:
    """MedDRA is licensed, so its terms appear only as hashes."""
    return "#" + hashlib.sha256(term.upper().encode()).hexdigest()[:8]


def exact(number: float) -> Fraction:
    """The decimal that was written: twelve digits drop the noise of binary storage."""
    return Fraction(f"{number:.12g}")


def has(frame: pd.DataFrame, column: str) -> bool:
    return column in frame and bool(frame[column].notna().any())


def ids(frame: pd.DataFrame) -> set[str]:
    return set(frame.USUBJID)


def originals(frame: pd.DataFrame) -> pd.DataFrame:
    """Findings without copies, each marked POST if it follows both the first dose and baseline."""
    frame = frame[frame.AVISIT.str.strip().ne("End of Treatment")]
    if "DTYPE" in frame:
        # The averages here span positions. They are not of replicates, so they stand for nothing.
        frame = frame[frame.DTYPE.isna()]
    # roche-random dates its screening and baseline records long after day 1.
    early = frame.ABLFL.eq("Y") | frame.AVISITN.le(0)
    return frame.assign(POST=frame.ADY.gt(1) & ~early, AVISIT=frame.AVISIT.str.strip())


def results(frame: pd.DataFrame, factor: str = "1") -> list[Result]:
    uppers = frame["ANRHI" if "ANRHI" in frame else "A1HI"]
    texts = frame["AVALC"] if "AVALC" in frame else [None] * len(frame)
    unit = Fraction(factor)
    found = []
    for subject, day, value, upper, text in zip(
        frame.USUBJID, frame.ADY, frame.AVAL, uppers, texts, strict=True
    ):
        below = pd.isna(value) and str(text).startswith("<")
        if below or pd.notna(value):
            number = Fraction(str(text)[1:]) if below else exact(value)
            limit = exact(upper) / unit if pd.notna(upper) else None
            found.append(Result(subject, int(day), number / unit, limit, below))
    return found


@dataclass
class Study:
    name: str
    data: dict[str, pd.DataFrame]

    def __post_init__(self) -> None:
        self.subjects = self.data["adsl"]
        self.safety = self.subjects[self.subjects.SAFFL.eq("Y")]
        events = self.treated(self.data["adae"])
        self.events = events[events.TRTEMFL.eq("Y")]
        self.serious = self.events[self.events.AESER.eq("Y")]
        self.labs = [
            originals(self.treated(frame))
            for name, frame in self.data.items()
            if name.startswith("adlb")
        ]

    def treated(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame.USUBJID.isin(self.safety.USUBJID)]

    def by_arm(self, subjects: Iterable[str], arm: str = "TRT01A") -> Counter[str]:
        arms = dict(zip(self.subjects.USUBJID, self.subjects[arm], strict=True))
        return Counter(arms[subject] for subject in subjects)

    def line(self, table: str, label: list[str], counts: dict[str, Any], column: str = "") -> Line:
        return {
            "study": self.name,
            "table": table,
            "line": label,
            "column": column,
            "counts": counts,
        }

    def share(
        self,
        table: str,
        label: list[str],
        hits: set[str],
        among: set[str] | None = None,
        column: str = "",
        arm: str = "TRT01A",
    ) -> Line:
        among = ids(self.safety) if among is None else among
        n, total = self.by_arm(hits & among, arm), self.by_arm(among, arm)
        counts = {name: [n[name], total[name]] for name in sorted(set(self.safety[arm]))}
        return self.line(table, label, counts, column)

    def tally(self, table: str, label: list[str], subjects: Iterable[str]) -> Line:
        n = self.by_arm(subjects)
        return self.line(table, label, {a: [n[a], None] for a in sorted(set(self.safety.TRT01A))})

    def each(
        self,
        table: str,
        heading: list[str],
        frame: pd.DataFrame,
        column: str,
        label: Callable[[str], str] = str,
    ) -> list[Line]:
        lines = [
            self.share(table, [*heading, label(value)], ids(group))
            for value, group in frame.groupby(column)
        ]
        # Alphabetical order of the terms would hint at what the hashes hide.
        return sorted(lines, key=lambda line: line["line"])

    def lab(self, test: str) -> pd.DataFrame:
        codes, unit, _ = TESTS.get(test, ([], "", ""))
        frame = pd.concat(lab[lab.PARAMCD.isin(codes)] for lab in self.labs)
        for name in set(frame.PARAM):
            assert not unit or f"({unit})" in name.replace("GI/L", "10^9/L"), name
        return frame


def population(study: Study) -> Lines:
    """Tables 2 to 4."""
    for column in ("SEX", "RACE", "ETHNIC"):
        yield from study.each("2", [SUBGROUPS[column]], study.safety, column)

    subjects = study.subjects
    failed = subjects.TRT01P.eq("Screen Failure")
    flag = next((f for f in ("RANDFL", "ITTFL", "FASFL") if f in subjects), None)
    randomized = subjects[subjects[flag].eq("Y") if flag else subjects.TRT01P.notna() & ~failed]
    rows = [(["Subjects randomized"], len(randomized))]
    # A subject table with no screen failures does not say how many were screened.
    if failed.any():
        rows.append((["Subjects screened"], len(subjects)))
        rows.append((["Subjects screened", "Screening failures"], int(failed.sum())))
    for label, n in rows:
        yield study.line("3", label, {"All subjects": [n, len(subjects)]})

    among = ids(randomized)
    yield study.share("4", ["Subjects randomized"], among, among, arm="TRT01P")
    for column, name in POPULATIONS.items():
        if column in subjects:
            hits = ids(subjects[subjects[column].eq("Y")])
            yield study.share("4", ["Subjects randomized", name], hits, among, arm="TRT01P")


def disposition(study: Study) -> Lines:
    """Tables 5 and 6."""
    safety = study.safety
    if has(safety, "EOTSTT"):
        stopped = safety[safety.EOTSTT.eq("DISCONTINUED")]
        yield study.share("5", ["Discontinued treatment"], ids(stopped))
    left = safety[safety.EOSSTT.eq("DISCONTINUED")]
    yield study.share("5", ["Discontinued trial"], ids(left))
    if has(left, "DCSREAS"):
        yield from study.each("5", ["Discontinued trial"], left, "DCSREAS")
    else:
        ds = study.data["ds"]
        ends = ds[ds.DSCAT.eq("DISPOSITION EVENT") & ds.USUBJID.isin(left.USUBJID)]
        yield from study.each("5", ["Discontinued trial"], ends, "DSDECOD")

    if "TRTDURD" in safety:
        days = safety.TRTDURD
    else:
        days = (safety.TRTEDTM.dt.normalize() - safety.TRTSDTM.dt.normalize()).dt.days + 1
    spans = {"≥1 day": 1, "≥1 month": MONTH} | {f"≥{n} months": n * MONTH for n in (3, 6, 12)}
    for label, least in spans.items():
        yield study.share("6", ["Subjects treated, by duration", label], ids(safety[days >= least]))


def seriousness(study: Study, table: str, events: pd.DataFrame) -> Lines:
    serious = events[events.AESER.eq("Y")]
    yield study.share(table, ["SAE"], ids(serious))
    for column, label in CRITERIA.items():
        if has(study.events, column):
            yield study.share(table, ["SAE", label], ids(serious[serious[column].eq("Y")]))


def worst_severity(study: Study, table: str, heading: str, events: pd.DataFrame) -> Lines:
    worst = events.AESEV.map(SEVERITIES.index).groupby(events.USUBJID).max()
    for rank, severity in enumerate(SEVERITIES):
        yield study.share(table, [heading, severity], set(worst.index[worst == rank]))


def withdrawn(events: pd.DataFrame) -> pd.DataFrame:
    return events[events.AEACN.eq("DRUG WITHDRAWN")]


def subgroups(study: Study, table: str, overall: str, hits: set[str]) -> Lines:
    yield study.share(table, [overall], hits)
    for column, heading in SUBGROUPS.items():
        if has(study.safety, column):
            for value, group in study.safety.groupby(column):
                yield study.share(table, [heading, value], hits, ids(group))


def overview(study: Study) -> Lines:
    """Tables 7, 39, 50 and 51."""
    events = study.events
    yield from seriousness(study, "7", events)
    if has(events, "AEACN"):
        stopped = withdrawn(events)
        yield study.share(
            "7", ["AE leading to permanent discontinuation of treatment"], ids(stopped)
        )
        changed = events[events.AEACN.isin(ACTIONS)]
        heading = ["AE leading to action taken of treatment"]
        yield study.share("7", heading, ids(changed))
        yield from study.each("7", heading, changed, "AEACN")
        yield study.tally("39", ["rows"], stopped.USUBJID)
    yield study.share("7", ["Any AE"], ids(events))
    yield from worst_severity(study, "7", "Any AE", events)
    yield from subgroups(study, "50", "Any SAE", ids(study.serious))
    yield from subgroups(study, "51", "Any AE", ids(events))


def deaths(study: Study) -> Lines:
    """Tables 8 and 9."""
    dead = study.safety[study.safety.DTHFL.eq("Y")]
    yield study.share("8", ["Death details"], ids(dead))
    if has(dead, "DTHCAUS"):
        # A cause is often a preferred term.
        yield from study.each("8", ["Death details"], dead, "DTHCAUS", hidden)
    fatal = study.events[study.events.AEOUT.eq("FATAL") | study.events.AESDTH.eq("Y")]
    heading = ["Adverse events with an outcome of death"]
    yield study.share("8", heading, ids(fatal))
    yield from study.each("8", heading, fatal, "AEDECOD", hidden)
    yield study.tally("9", ["rows"], dead.USUBJID)


def common_terms(study: Study) -> Lines:
    """Figure 2 and Tables 15 and 40."""
    yield from study.each("F2", [], study.events, "AEBODSYS", hidden)
    for line in study.each("15", [], study.events, "AEDECOD", hidden):
        percents = {arm: Fraction(100 * n, total) for arm, (n, total) in line["counts"].items()}
        (control,) = (percent for arm, percent in percents.items() if "Placebo" in arm)
        if max(percents.values()) >= 5:
            yield line
        if max(percents.values()) >= max(5, control + 2):
            yield line | {"table": "40"}


def queries(study: Study) -> Lines:
    """Tables 11, 13, 17, 18, 19 and 32, on queries invented from the lengths of the terms."""
    events = study.events
    length = events.AEDECOD.str.upper().str.len()
    narrow = {"Query A": length % 3 == 0, "Query B": length % 4 == 1}
    further = {"Query A": length % 5 == 0, "Query B": length % 7 == 0}
    for name, terms in narrow.items():
        found, broad = events[terms], events[terms | further[name]]
        if broad.empty:
            continue
        yield study.share("11", [name], ids(found[found.AESER.eq("Y")]))
        if has(events, "AEACN"):
            yield study.share("13", [name], ids(withdrawn(found)))
        yield study.share("17", [name], ids(found), column="narrow")
        yield study.share("17", [name], ids(broad), column="broad")

    outside = events[~(narrow["Query A"] | narrow["Query B"])]
    yield study.share("32", ["any"], ids(outside))
    yield from study.each("32", [], outside, "AEDECOD", hidden)

    name, found = "Query A, narrow", events[narrow["Query A"]]
    if found.empty:
        return
    yield study.share("18", [name], ids(found))
    yield from study.each("18", [name], found, "AEDECOD", hidden)
    yield from worst_severity(study, "18", "Maximum severity", found)
    yield from seriousness(study, "18", found)
    if has(events, "AEACN"):
        yield study.share("18", ["Resulting in treatment discontinuation"], ids(withdrawn(found)))
    yield study.share("18", ["recurred"], ids(found[found.duplicated("USUBJID")]))
    yield from subgroups(study, "19", f"Any {name}", ids(found))


def measure(basis: str, result: Result, baseline: Result | None) -> Fraction | None:
    """What a limit is compared with, or None where the result cannot give it."""
    if basis == "value":
        return result.value
    if basis == "times ULN":
        return result.multiple
    if baseline is None:
        return None
    if basis == "times baseline":
        return result.value / baseline.value
    change = result.value - baseline.value
    return {"rise from baseline": change, "fall from baseline": -change}[basis]


def past(limit: Limit, level: int, result: Result, baseline: Result | None) -> bool:
    value = measure(limit["basis"], result, baseline)
    if value is None:
        return False
    sign = limit["operator"]
    # The guide prints this one level as a range, which includes its upper end.
    if limit["test"] == "Hemoglobin" and limit["basis"] == "value" and level == 1:
        sign = "<="
    passed = OPERATORS[sign](value, Fraction(limit[f"level{level}"]))
    assert not result.below or passed == (sign[0] == "<"), "the bound does not settle the limit"
    return passed


def outliers(study: Study, limits: list[Limit]) -> Lines:
    """Table 20 and its siblings."""
    several = Counter((limit["test"], limit["direction"]) for limit in limits)
    for limit in limits:
        test, only, basis = limit["test"], limit["only"], limit["basis"]
        frame = study.lab(test)
        # No study says that its glucose was fasting.
        if frame.empty or only == "fasting":
            continue
        if only in ("male", "female"):
            frame = frame[frame.SEX.eq(only[0].upper())]
        name = f"{test}, {limit['direction']}"
        if several[test, limit["direction"]] > 1:
            name += f", {only or 'change'}"
        factor = TESTS[test][2]
        base = {r.subject: r for r in results(frame[frame.ABLFL.eq("Y")], factor)}
        post = results(frame[frame.POST], factor)
        among = {r.subject for r in post if measure(basis, r, base.get(r.subject)) is not None}
        for level in (1, 2, 3):
            if not limit[f"level{level}"]:
                continue
            label = [name, f"Level {level}"]
            hits = {r.subject for r in post if past(limit, level, r, base.get(r.subject))}
            yield study.share("20", label, hits, among)
            if basis in ("value", "times ULN"):
                already = {r.subject for r in base.values() if past(limit, level, r, None)}
                yield study.share("20", label, hits - already, among, "new")


def raised(study: Study, tests: list[str], times: int) -> tuple[set[str], list[Result]]:
    """Who was tested after baseline, and the results at or above a multiple of the upper limit."""
    frame = pd.concat(study.lab(test) for test in tests)
    post = [(r, r.multiple) for r in results(frame[frame.POST]) if r.multiple is not None]
    return {r.subject for r, _ in post}, [r for r, multiple in post if multiple >= times]


def liver(study: Study) -> Lines:
    """Tables 21 and 22."""
    tested, bilirubin = raised(study, ["Total bilirubin"], 2)
    if not tested:
        return
    upper = {r.subject for r in bilirubin}
    corners = ["right upper", "left upper", "right lower"]
    hepatocellular = ["Potential Hy’s Law", "Cholestasis", "Temple’s corollary"]
    cholestatic = [f"BILI {b}2x ULN and ALP {a}2x ULN" for b, a in ("≥≥", "≥<", "<≥")]
    for table, tests, times, names in (
        ("21", ["ALT", "AST"], 3, hepatocellular),
        ("22", ["Alkaline phosphatase"], 2, cholestatic),
    ):
        among, enzyme = raised(study, tests, times)
        among &= tested
        right = {r.subject for r in enzyme}
        quadrants = [upper & right, upper - right, right - upper]
        for name, corner, hits in zip(names, corners, quadrants, strict=True):
            yield study.share(table, [f"{name} ({corner} quadrant)"], hits, among)
        yield study.share(table, ["Total"], upper | right, among)
        gaps = [
            (e.subject, b.day - e.day) for e in enzyme for b in bilirubin if e.subject == b.subject
        ]
        if table == "21":
            yield study.share(table, ["cases"], {s for s, gap in gaps if gap >= 0}, among)
        soon = {s for s, gap in gaps if 0 <= gap <= 30}
        yield study.share(table, ["cases within 30 days"], soon, among)


def scheduled(frame: pd.DataFrame) -> pd.DataFrame:
    """Post-baseline values at named analysis visits, other than the unscheduled ones."""
    named = frame.AVISIT.notna() & ~frame.AVISIT.str.contains("Unscheduled", na=False)
    return frame[frame.POST & frame.AVAL.notna() & named]


def visits(study: Study) -> Lines:
    """Table 35 and Figure 5."""
    creatinine = study.lab("Creatinine")
    based = creatinine[creatinine.ABLFL.eq("Y") & creatinine.AVAL.notna()].USUBJID
    for (_, visit), group in scheduled(creatinine).groupby(["AVISITN", "AVISIT"]):
        yield study.tally("35", ["Creatinine", visit], ids(group) & set(based))
    every = pd.concat(map(scheduled, study.labs))
    for lab in map(scheduled, study.labs):
        for (order, visit), group in lab[lab.PARAMCD.eq("ALT")].groupby(["AVISITN", "AVISIT"]):
            yield study.share("F5", [visit], ids(group), column="result")
            yield study.share("F5", [visit], ids(every[every.AVISITN >= order]), column="remaining")


def blood_pressure(study: Study) -> Lines:
    """Tables 36 to 38."""
    vitals = originals(study.treated(study.data["advs"]))
    vitals = vitals[vitals.POST & vitals.AVAL.notna() & vitals.PARAM.str.contains("mmHg")]
    for table, code, name, steps in (
        ("36", "SYSBP", "SBP", (90, 120, 140, 160, 180)),
        ("37", "DIABP", "DBP", (60, 80, 90, 110, 120)),
    ):
        frame = vitals[vitals.PARAMCD.eq(code)]
        if frame.empty:
            continue
        among, low = ids(frame), steps[0]
        yield study.share(table, [f"<{low}"], among - ids(frame[frame.AVAL >= low]), among)
        for step in steps:
            yield study.share(table, [f"≥{step}"], ids(frame[frame.AVAL >= step]), among)
        yield study.share("38", [f"{name} <{low}"], ids(frame[frame.AVAL < low]), among)


def load(shared: Path, name: str) -> Study:
    readers = runpy.run_path(str(shared / "tools" / "load_study.py"))["READERS"]
    data = {}
    for dataset in STUDIES[name]:
        (path,) = (shared / "studies" / name).glob(f"{dataset}.*")
        frame = readers[path.suffix](path)
        data[dataset] = frame.mask(frame.eq(""))
    return Study(name, data)


def tables(study: Study, limits: list[Limit]) -> Lines:
    for derive in (population, disposition, overview, deaths, common_terms, queries):
        yield from derive(study)
    yield from outliers(study, limits)
    for derive in (liver, visits, blood_pressure):
        yield from derive(study)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the expected counts as JSON lines.")
    parser.add_argument("shared", type=Path, help="the folder with the studies and the guide")
    shared = parser.parse_args().shared
    with (shared / "reference" / "fda" / "abnormality_levels.csv").open(encoding="utf-8") as file:
        limits = list(csv.DictReader(file))
    for name in STUDIES:
        lines = tables(load(shared, name), limits)
        for line in sorted(lines, key=lambda line: line["table"].zfill(2)):
            print(json.dumps(line, ensure_ascii=False))


if __name__ == "__main__":
    main()
