"""Times exports, from the program's start to its exit."""

from answers import Chat
from row import Row
from workspace import STUDY, Workspace, cost_of, environment


def long_listing(workspace: Workspace) -> Row:
    home, out = workspace.home(20), workspace.scratch / "listing.csv"
    with Chat(workspace, home) as chat:
        response = chat.ask("List all lab results")[1]
    cost = cost_of([workspace.cli, "export", response["response_id"], "--out", out], environment(home))
    with out.open("rb") as file:
        rows = sum(1 for _ in file) - 1
    measured = f"{rows:,} rows in {cost.seconds:.0f} s; peak {cost.peak_bytes / 1e6:.0f} MB"
    return Row("A listing as CSV", "A million rows in under 500 MB", measured, rows >= 1e6 and cost.peak_bytes < 5e8)


def pack(workspace: Workspace) -> Row:
    def cost(times: int):
        command = [workspace.cli, "pack", "--study", STUDY, "--out", workspace.scratch / "pack"]
        return cost_of(command, environment(workspace.home(times)))

    one, ten = cost(1), cost(10)
    measured = "; at 10 times ".join(f"{own.seconds:.1f} s, {own.peak_bytes / 1e6:.0f} MB" for own in [one, ten])
    holds = one.seconds <= 10 and ten.seconds <= 10 * one.seconds and ten.peak_bytes <= 10 * one.peak_bytes
    return Row("The review pack, in its three formats", "10 s on the pilot, and no worse than linear", measured, holds)
