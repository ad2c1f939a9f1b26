"""The programs under test, and the scaled studies and data cuts that they are timed on."""

import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

STUDY = "bench"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def cost_of(command: list, env: dict | None = None) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def environment(home: Path) -> dict:
    """The answer cache is off, and no key can send a question to Claude."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ANTHROPIC_", "SAGE_"))}
    return kept | {"SAGE_HOME": str(home), "SAGE_NO_CACHE": "1"}


@dataclass(frozen=True)
class Workspace:
    programs: Path
    shared: Path
    #: Kept between runs, since scaling a study is slow.
    kept: Path
    scratch: Path

    @property
    def cli(self) -> Path:
        return self.programs / "sage-cli"

    def files(self, times: int, extension: str = "parquet") -> Path:
        """The pilot with its subjects repeated, in one format."""
        folder = self.kept / f"{extension}-{times}"
        if not folder.exists():
            print(f"Writing {folder}", file=sys.stderr)
            draft = self.scratch / folder.name
            tool, pilot = self.shared / "tools/scale_study.py", self.shared / "studies/pilot"
            cost_of([sys.executable, "-B", tool, pilot, draft, f"--times={times}", f"--format={extension}"])
            draft.rename(folder)
        return folder

    def run_import(self, files: Path, home: Path) -> Cost:
        shutil.rmtree(home, ignore_errors=True)
        return cost_of([self.cli, "import", files, "--study", STUDY], environment(home))

    def import_scaled(self, times: int) -> Cost:
        """Replaces the cut that the other rows ask about."""
        files = self.shared / "studies/pilot" if times == 1 else self.files(times)
        return self.run_import(files, self.kept / f"home-{times}")

    def home(self, times: int) -> Path:
        """A SAGE_HOME with the scaled pilot and an empty trail."""
        imported, home = self.kept / f"home-{times}", self.scratch / f"home-{times}"
        if not any(imported.glob("studies/*/*.duckdb")):
            self.import_scaled(times)
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(imported / "studies", home / "studies", copy_function=os.link)
        return home
