"""Measures SAGE against its speed targets, and prints a Markdown table. docs/speed.md gives the method."""

import argparse
import os
import platform
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import answers
import exports
import imports
import launch
import models
from workspace import Workspace

# `import` comes first, so that the other rows ask about cuts that this build made. The rows that measure memory
# follow, while this process is small: a child's peak is never under its parent's.
ROWS = {
    "import": imports.growth,
    "listing": exports.long_listing,
    "pack": exports.pack,
    "xpt": imports.against_peer,
    "wide": imports.wide,
    "changes": imports.changes,
    "pilot": answers.on_pilot,
    "reading": answers.reading,
    "thresholds": answers.many_thresholds,
    "10x": answers.at_ten,
    "100x": answers.at_hundred,
    "models": models.beside_r,
    "launch": launch.to_ready,
    "5000": answers.long_run,
}


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, {system}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the folder of sage-cli and sage-desktop")
    parser.add_argument("--shared", type=Path, required=True, help="the folder of studies/pilot and tools")
    parser.add_argument("--keep", type=Path, required=True, help="where scaled studies are kept between runs")
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}; the rows are {', '.join(ROWS)}")
    if not (args.shared / "studies/pilot").is_dir():
        parser.error(f"{args.shared} does not hold the pilot study")

    args.keep.mkdir(parents=True, exist_ok=True)
    table = ["| Work | Target | Measured | Holds | Load before |", "| --- | --- | --- | --- | --- |"]
    with TemporaryDirectory(dir=args.keep.resolve()) as scratch:
        workspace = Workspace(args.programs.resolve(), args.shared.resolve(), args.keep.resolve(), Path(scratch))
        for measure in (measure for name, measure in ROWS.items() if name in (args.rows or ROWS)):
            load, row = os.getloadavg()[0], measure(workspace)
            table.append(f"| {row.work} | {row.target} | {row.measured} | {'Yes' if row.holds else 'No'} | {load:.1f} |")
            print(table[-1], file=sys.stderr)
    print("", hardware(), "", *table, sep="\n")


if __name__ == "__main__":
    main()
