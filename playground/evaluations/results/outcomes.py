"""What a cell counts as."""

from playground.evaluations.models import PENDING, Cell, CellState

ICONS: dict[str, str] = {
    CellState.WAITING: "icon-clock",
    CellState.RUNNING: "icon-ellipsis",
    CellState.PASSED: "icon-check",
    CellState.FAILED: "icon-x",
    CellState.ERROR: "icon-triangle-alert",
}


def outcome(state: str, override: bool | None) -> str:
    """A person's verdict comes before that of the checks."""
    if override is None or state in PENDING:
        return state
    return CellState.PASSED if override else CellState.FAILED


def can_be_overridden(cell: Cell) -> bool:
    """There must be an answer to judge. An error has one if only a check could not be made."""
    return cell.state not in PENDING and (cell.state != CellState.ERROR or bool(cell.results))
