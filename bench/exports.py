"""Times exports, from the program's start to its exit."""

from answers import Chat
from row import Row
from workspace import Workspace, cost_of, environment


def long_listing(workspace: Workspace) -> Row:
    home, out = workspace.home(20), workspace.scratch / "listing.csv"
    with Chat(workspace, home) as chat:
        response = chat.ask("List all chemistry records")[1]
    cost = cost_of([workspace.cli, "export", response["response_id"], "--out", out], environment(home))
    with out.open("rb") as file:
        rows = sum(1 for _ in file) - 1
    measured = f"{rows:,} rows in {cost.seconds:.0f} s; peak {cost.peak_bytes / 1e6:.0f} MB"
    return Row("A listing as CSV", "A million rows in under 500 MB", measured, rows >= 1e6 and cost.peak_bytes < 5e8)
