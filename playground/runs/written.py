"""Replies that no request made."""

from collections.abc import Sequence

from playground.accounts.models import User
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


def store_written(runs: Sequence[Run]) -> None:
    """Save the runs, each with the empty event log that its readers expect."""
    Run.objects.bulk_create(runs, ROWS_AT_ONCE)
    no_events = pack([])
    EventLog.objects.bulk_create((EventLog(run_id=run.pk, packed=no_events) for run in runs), ROWS_AT_ONCE)
