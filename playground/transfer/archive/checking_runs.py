"""How a reply of an archive came about, as a run that has ended and that no upstream, process or ledger knows."""

import json
import re
from dataclasses import asdict
from decimal import Decimal

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.core import limits
from playground.gemini.errors import Failure, Kind
from playground.gemini.extra import hide_headers
from playground.gemini.json_types import JsonObject, parse_json
from playground.gemini.reply import Status
from playground.runs.copies import copied_body
from playground.runs.models import Origin, Run, Turn
from playground.schemas.verdict import Verdict, Violation
from playground.transfer.archive.checking_settings import checked_settings
from playground.transfer.archive.fields import LARGEST_COUNT, Fields
from playground.transfer.archive.format import FROM_A_MODEL, MARKS, MILLISECONDS, TOKENS

_OUTCOMES = ("valid", "invalid", "not-json", "unchecked")
_CALL_OUTCOMES = ("unreadable", "action", "undeclared")
_DOLLARS = re.compile(r"[0-9]{1,6}(\.[0-9]{1,9})?")
_MOST_TOKENS = LARGEST_COUNT * limits.REQUESTS_PER_ANSWER
_CONNECTION_CHARACTERS = 1000


def checked_run(user: User, turn: Turn, run: Fields) -> Run:
    origin = run.choice("origin", [FROM_A_MODEL, *Origin.values], FROM_A_MODEL)
    status = run.choice("status", [each.value for each in Status])
    tokens, times, marks = run.inner("tokens"), run.inner("milliseconds"), run.texts("marks")
    with run.trying("request"):
        body = hide_headers(copied_body(parse_json(json.dumps(run.get("request", dict, {})))))
    return Run(
        turn=turn,
        user=user,
        origin="" if origin == FROM_A_MODEL else origin,
        status=Status.INTERRUPTED.value if status == Status.RUNNING else status,
        model=run.line("model", limits.MODEL_ID_CHARACTERS),
        connection_name=run.line("connection", _CONNECTION_CHARACTERS, ""),
        settings=checked_settings(run),
        # Code for this run would send its reader's key to whatever address stood here.
        request={"url": "", "body": body},
        output=run.choice("output", ["text", "json", "enum"], "text"),
        started_at=run.time("started_at"),
        cost=_cost(run),
        failure=_failure(run.inner("failure")) if run.has("failure") else None,
        verdicts=_verdicts(run.inner("verdicts")) if run.has("verdicts") else None,
        **{field: mark in marks for mark, field in MARKS.items()},
        **{field: tokens.count(name, 0, _MOST_TOKENS) for name, field in TOKENS.items()},
        **{field: times.count(name) if times.has(name) else None for name, field in MILLISECONDS.items()},
    )


def _cost(run: Fields) -> Decimal | None:
    if not run.has("dollars"):
        return None
    if not _DOLLARS.fullmatch(text := run.get("dollars", str)):
        raise run.refusal("dollars", _("must be a sum such as 0.0025"))
    return Decimal(text)


def _failure(failure: Fields) -> JsonObject:
    wait = failure.values.get("retry_after")
    if wait is not None and not (type(wait) in (int, float) and 0 <= wait <= LARGEST_COUNT):
        raise failure.refusal("retry_after", _("must be a number of seconds"))
    kind = Kind(failure.choice("kind", list(Kind)))
    status = failure.count("status") if failure.has("status") else None
    return asdict(Failure(kind, failure.get("message", str, ""), status, wait, failure.get("reason", str, "")))


def _verdicts(verdicts: Fields) -> JsonObject:
    checked = {}
    for key in verdicts.values:
        if not re.fullmatch(r"(call-[0-9]{1,10}-)?[0-9]{1,10}", key):
            raise verdicts.refusal("", _("must be keyed by candidate or by call"))
        checked[key] = _verdict(verdicts.inner(key), is_call=key.startswith("call"))
    return checked


def _verdict(verdict: Fields, is_call: bool) -> JsonObject:
    outcome = verdict.choice("outcome", _OUTCOMES + _CALL_OUTCOMES if is_call else _OUTCOMES)
    if outcome in _CALL_OUTCOMES:
        return {"outcome": outcome}
    violations = [Violation(each.get("path", str), each.get("message", str)) for each in verdict.each("violations")]
    fields: JsonObject = {
        "outcome": outcome,
        "violations": tuple(violations),
        "violation_count": verdict.count("violation_count", len(violations)),
        "detail": verdict.get("detail", str, ""),
        "has_schema": verdict.get("has_schema", bool, True),
    }
    return Verdict(**fields).to_json()
