"""Times `sage-cli import`, from its start to its exit."""

import shutil
import time
from pathlib import Path
from statistics import median

import duckdb
import numpy as np
import pandas as pd
from polars_readstat import scan_readstat
from row import Row
from workspace import STUDY, Workspace, cost_of, environment


def peer_seconds(files: Path, database: Path) -> float:
    """polars-readstat into a DuckDB file. Python's start and its imports are not counted."""
    database.unlink(missing_ok=True)
    started = time.perf_counter()
    with duckdb.connect(database) as connection:
        for path in sorted(files.glob("*.xpt")):
            connection.from_arrow(scan_readstat(str(path)).collect().to_arrow()).create(path.stem)
    return time.perf_counter() - started


def against_peer(workspace: Workspace) -> Row:
    figures, holds = [], True
    for times, rounds in [(1, 7), (3, 5)]:
        files, own, peer = workspace.files(times, "xpt"), [], []
        for _ in range(rounds):
            own.append(workspace.run_import(files, workspace.scratch / "home-xpt").seconds)
            peer.append(peer_seconds(files, workspace.scratch / "peer.duckdb"))
        megabytes = sum(path.stat().st_size for path in files.glob("*.xpt")) / 1e6
        figures.append(f"{megabytes:.0f} MB: {median(peer) / median(own):.2f} times, {median(own):.2f} s against {median(peer):.2f} s")
        holds &= median(peer) >= 1.2 * median(own)
    return Row("XPT to a finished data cut", "1.2 times as fast as polars-readstat into DuckDB", "; ".join(figures), holds)


def growth(workspace: Workspace) -> Row:
    tens, hundred = [workspace.import_scaled(10) for _ in range(3)], workspace.import_scaled(100)
    ratio = hundred.seconds / median(ten.seconds for ten in tens)
    cpu_ratio = hundred.cpu_seconds / median(ten.cpu_seconds for ten in tens)
    measured = (
        f"{hundred.seconds:.0f} s, {ratio:.1f} times the import at 10 times ({cpu_ratio:.1f} in CPU time); "
        f"peak {hundred.peak_bytes / 1e9:.2f} GB"
    )
    holds = ratio <= 11 and hundred.peak_bytes < 2e9
    return Row("Import at 100 times", "Linear (at most 11 times), and under 2 GB", measured, holds)


def wide(workspace: Workspace) -> Row:
    """A subject table of 250 rows, in which numbers and words take turns."""
    random, seconds = np.random.default_rng(1), {}
    for width in [500, 2_000, 4_900]:
        folder = workspace.scratch / f"wide-{width}"
        folder.mkdir()
        values = [lambda: random.integers(0, 100, 250), lambda: random.choice(["Red", "Green", "Blue"], 250)]
        known = {"USUBJID": [f"S-{number}" for number in range(250)], "TRT01P": ["Placebo", "Drug"] * 125}
        others = {f"V{place}": values[place % 2]() for place in range(width - len(known))}
        pd.DataFrame(known | others).to_csv(folder / "adsl.csv", index=False)
        seconds[width] = median(workspace.run_import(folder, workspace.scratch / "home-wide").seconds for _ in range(3))
    measured = "; ".join(f"{width:,}: {own:.1f} s" for width, own in seconds.items())
    return Row("A wide dataset", "Linear in its columns", measured, seconds[4_900] / 4_900 <= 1.2 * seconds[500] / 500)


def changes(workspace: Workspace) -> Row:
    """In the second cut every dataset is shuffled, one row in 100 is gone and one result in 100 has changed."""
    later, home = workspace.scratch / "later", workspace.scratch / "home-changes"
    later.mkdir()
    for path in workspace.files(10).glob("*"):
        if path.suffix != ".parquet":
            shutil.copy(path, later)
            continue
        rows = pd.read_parquet(path).sample(frac=1 if path.stem.lower() == "adsl" else 0.99, random_state=1)
        if "AVAL" in rows:
            rows.loc[rows.index[::100], "AVAL"] += 1
        rows.to_parquet(later / path.name, index=False)
    first = workspace.run_import(workspace.files(10), home).seconds
    second = cost_of([workspace.cli, "import", later, "--study", STUDY], environment(home)).seconds
    compared = cost_of([workspace.cli, "changes", "--study", STUDY, "--json"], environment(home)).seconds
    measured = f"{compared:.1f} s against {first:.1f} s; the second import, which compares too, {second:.1f} s"
    return Row("Comparing two cuts at 10 times", "At most as long as importing one", measured, compared <= first)
