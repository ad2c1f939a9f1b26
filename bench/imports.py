"""Times `sage-cli import`, from its start to its exit."""

import time
from pathlib import Path
from statistics import median

import duckdb
from polars_readstat import scan_readstat
from row import Row
from workspace import Workspace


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
    for times, rounds in [(1, 5), (10, 3)]:
        files, own, peer = workspace.files(times, "xpt"), [], []
        for _ in range(rounds):
            own.append(workspace.run_import(files, workspace.scratch / "home-xpt").seconds)
            peer.append(peer_seconds(files, workspace.scratch / "peer.duckdb"))
        megabytes = sum(path.stat().st_size for path in files.glob("*.xpt")) / 1e6
        figures.append(f"{megabytes:.0f} MB: {median(own):.1f} s against {median(peer):.1f} s")
        holds &= median(own) < median(peer)
    return Row("XPT to a finished data cut", "Faster than polars-readstat into DuckDB", "; ".join(figures), holds)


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
