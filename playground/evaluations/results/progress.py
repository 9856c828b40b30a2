"""How long an evaluation still has to go."""

from datetime import timedelta

from django.utils import timezone

from playground.evaluations.models import PENDING, Evaluation, State

_RECENT_CELLS = 400
_FEWEST_CELLS = 3


def milliseconds_left(evaluation: Evaluation, pending: int) -> int | None:
    """At the pace of the latest cells. Those from before a pause say nothing of it."""
    if evaluation.state != State.RUNNING or not evaluation.started_at or not pending:
        return None
    latest = evaluation.cells.order_by("-changed").values_list("state", "run__started_at", "total_ms")[:_RECENT_CELLS]
    ends = sorted(
        started + timedelta(milliseconds=total_ms or 0)
        for state, started, total_ms in latest
        if state not in PENDING and started and started >= evaluation.started_at
    )
    if len(ends) < _FEWEST_CELLS:
        return None
    # The later half, as an old cell is among them once someone has overridden it.
    half = len(ends) // 2
    since, ended = (ends[-half - 1], half) if len(ends) > _RECENT_CELLS // 4 else (evaluation.started_at, len(ends))
    return 1000 * max(1, round((timezone.now() - since).total_seconds() * pending / ended))
