"""One line of the printed table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    target: str
    measured: str
    holds: bool
