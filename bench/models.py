"""Times the statistics of an answer, beside R fitting the same model to the same rows."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from answers import Chat
from row import Row
from workspace import Workspace

ROUNDS = 5
ARMS = ["Placebo", "Low dose", "High dose"]


def subjects(random: np.random.Generator, count: int) -> pd.DataFrame:
    arms = random.choice(ARMS, count)
    ids = [f"S-{number:05}" for number in range(count)]
    own = {"USUBJID": ids, "TRT01P": arms, "TRT01A": arms, "AGE": random.integers(30, 85, count)}
    return pd.DataFrame(own | {"SEX": random.choice(["F", "M"], count), "ITTFL": "Y", "SAFFL": "Y"})


def scores(random: np.random.Generator, adsl: pd.DataFrame) -> pd.DataFrame:
    """Eight visits, with dropout."""
    count = len(adsl)
    own = adsl.assign(BASE=random.normal(50, 8, count), LEVEL=random.normal(0, 3, count), LAST=random.integers(3, 25, count))
    rows = own.merge(pd.DataFrame({"AVISITN": range(1, 9)}), how="cross").query("AVISITN <= LAST")
    change = rows.LEVEL - 0.3 * rows.AVISITN * rows.TRT01P.map(ARMS.index) + random.normal(0, 2 + rows.AVISITN / 4)
    rows = rows.assign(PARAMCD="SCORE", PARAM="Symptom score", CHG=change, AVAL=rows.BASE + change)
    rows = rows.assign(AVISIT="Week " + rows.AVISITN.astype(str), ADY=7 * rows.AVISITN)
    return rows[["USUBJID", "PARAMCD", "PARAM", "AVISIT", "AVISITN", "ADY", "AVAL", "BASE", "CHG"]]


def times(random: np.random.Generator, adsl: pd.DataFrame) -> pd.DataFrame:
    event = np.ceil(random.exponential(400 * np.exp(0.2 * adsl.TRT01P.map(ARMS.index) - (adsl.AGE - 60) / 50)))
    end = random.integers(200, 900, len(adsl))
    own = {"PARAMCD": "OS", "PARAM": "Overall Survival", "AVAL": np.minimum(event, end), "CNSR": (event > end) * 1}
    return adsl[["USUBJID"]].assign(**own)


def against_r(workspace: Workspace, model: str, count: int, results, question: str, measure: str) -> tuple[str, bool]:
    random, folder = np.random.default_rng(count), workspace.scratch / model
    folder.mkdir()
    adsl = subjects(random, count)
    adsl.to_csv(folder / "adsl.csv", index=False)
    file = folder / ("adtte.csv" if model == "cox" else "adqs.csv")
    results(random, adsl).to_csv(file, index=False)
    workspace.run_import(folder, workspace.scratch / "home-models")
    with (folder / "trace").open("w+") as trace:
        with Chat(workspace, workspace.scratch / "home-models", trace) as chat:
            answers = [chat.ask(question) for _ in range(ROUNDS)]
        trace.seek(0)
        spans = re.findall(r":statistics: .*time.busy=([\d.]+)(ms|s)", re.sub(r"\x1b\[[\d;]*m", "", trace.read()))
    command = ["Rscript", Path(__file__).with_name("models.R"), model, folder / "adsl.csv", file, str(ROUNDS)]
    peer_ms, estimate = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    own = next(row[measure] for row in answers[0][1]["data"] if "High dose" in row.values())
    if abs(own - estimate) > 1e-3:
        raise ValueError(f"SAGE's {model} gives {own}, and R's {estimate}")
    own_ms = median(float(number) * {"ms": 1, "s": 1000}[unit] for number, unit in spans)
    whole_ms = median(ms for ms, _ in answers)
    return f"{own_ms:.0f} ms against {peer_ms:.0f} ms (whole answer {whole_ms:.0f} ms)", own_ms <= peer_ms


def beside_r(workspace: Workspace) -> Row:
    work, target = "MMRM of 1,000 subjects at 8 visits; Cox of 25,000", "As fast as R's mmrm and coxph"
    if not shutil.which("Rscript"):
        return Row(work, target, "Skipped: R is not installed", False)
    question = "MMRM of change in symptom score at week 8"
    mixed = against_r(workspace, "mmrm", 1_000, scores, question, "estimate")
    question = "Hazard ratio for overall survival, adjusting for age and sex"
    cox = against_r(workspace, "cox", 25_000, times, question, "hazard_ratio")
    return Row(work, target, f"{mixed[0]}; {cox[0]}", mixed[1] and cox[1])
