"""Replies that no request made."""

from collections.abc import Sequence

from django.db.models import F

from playground.accounts.models import User
from playground.core.bulk import update_rows
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.gemini.settings import JSON_TYPE, Settings
from playground.runs.events import pack
from playground.runs.models import EventLog, Run, Turn

ROWS_AT_ONCE = 200


def reply_content(parts: Sequence[JsonObject]) -> JsonObject:
    """The content of a turn whose protocol is GenerateContent."""
    return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, "finishReason": "STOP"}]}


def written_run(
    turn: Turn,
    user: User,
    origin: str,
    settings: Settings,
    status: Status = Status.COMPLETE,
    failure: JsonObject | None = None,
) -> Run:
    """Unsaved: `store_written` saves it, once its turn is stored."""
    return Run(
        turn=turn,
        user=user,
        origin=origin,
        model=settings.agent or settings.model,
        settings=settings.to_json(),
        request={"url": "", "body": {}},
        output="json" if settings.response_type == JSON_TYPE else "text",
        status=Status(status).value,
        failure=failure,
    )


def store_parents(turns: Sequence[Turn]) -> None:
    """Of turns that were stored in bulk. Nearly each follows the one before it, and one update does for all those."""
    in_a_row = [turn.pk for turn in turns if turn.parent_id == turn.pk - 1]
    for at in range(0, len(in_a_row), ROWS_AT_ONCE):
        Turn.objects.filter(pk__in=in_a_row[at : at + ROWS_AT_ONCE]).update(parent=F("pk") - 1)
    update_rows([turn for turn in turns if turn.parent_id not in (None, turn.pk - 1)], ["parent"])


def store_written(runs: Sequence[Run]) -> None:
    """Save the runs, each with the empty event log that its readers expect."""
    Run.objects.bulk_create(runs, ROWS_AT_ONCE)
    no_events = pack([])
    EventLog.objects.bulk_create((EventLog(run_id=run.pk, packed=no_events) for run in runs), ROWS_AT_ONCE)
