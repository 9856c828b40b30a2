from django import template

from playground.evaluations.models import Cell, CellState
from playground.evaluations.results import outcomes, wording
from playground.rendering import displayable

register = template.Library()
register.filter(displayable)
register.filter(wording.percent)
register.filter(wording.conclusion)


@register.filter
def outcome(cell: Cell) -> str:
    return outcomes.outcome(cell.state, cell.override)


@register.filter
def outcome_label(state: str) -> str:
    return str(CellState(state).label)


@register.filter
def outcome_icon(state: str) -> str:
    return outcomes.ICONS[state]
