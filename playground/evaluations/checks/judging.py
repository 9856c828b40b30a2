"""Every check but a rubric, which takes a run of its own."""

import asyncio
from collections.abc import Sequence
from decimal import Decimal

from playground.evaluations.checks import json_fields, patterns, texts
from playground.evaluations.checks.kinds import Answer, CaseValues, Finding, Kind, found
from playground.gemini.json_types import JsonObject

__all__ = ["Answer", "judge"]

_QUICK_CHARACTERS = 10_000


async def judge(checks: Sequence[JsonObject], answer: Answer, case_values: CaseValues) -> list[JsonObject]:
    """A result's `check` is the position of its check among all of them, rubrics included."""
    text = answer.text

    def results() -> list[JsonObject]:
        return [
            _finding(check, answer, text, case_values).as_result(position)
            for position, check in enumerate(checks)
            if check["kind"] != Kind.RUBRIC
        ]

    is_quick = len(text) < _QUICK_CHARACTERS and all(check["kind"] != Kind.REGEX for check in checks)
    return results() if is_quick else await asyncio.to_thread(results)


def _finding(check: JsonObject, answer: Answer, text: str, case_values: CaseValues) -> Finding:
    match check["kind"]:
        case Kind.REGEX:
            return patterns.matches(check, text)
        case Kind.SCHEMA:
            return _valid(answer)
        case Kind.LATENCY:
            seconds = None if answer.total_ms is None else Decimal(answer.total_ms) / 1000
            return _under(check, seconds)
        case Kind.COST:
            return _under(check, answer.cost)
    expected = case_values.get(check["column"]) if check.get("column") else check["text"]
    if not isinstance(expected, str):
        return found(None, "no-column" if expected is None else "file-cell", column=check["column"])
    if check["kind"] == Kind.CALLED:
        return _called(expected.strip(), answer)
    compare = {Kind.EQUALS: texts.equals, Kind.CONTAINS: texts.contains, Kind.FIELD: json_fields.field_equals}
    return compare[check["kind"]](check, expected, text)


def _valid(answer: Answer) -> Finding:
    leading = answer.reply.leading
    verdict = answer.verdicts.get(str(leading.index)) if leading else None
    if verdict is None:
        return found(None, "no-schema") if answer.text else found(False, "not-json", got="")
    match verdict["outcome"]:
        case "valid":
            return found(True, "valid" if verdict.get("has_schema", True) else "valid-json")
        case "invalid":
            first = verdict["violations"][0]
            count = verdict["violation_count"]
            return found(False, "invalid", path=first["path"] or "$", detail=first["message"], count=count)
        case "not-json":
            return found(False, "not-json", got=texts.excerpt(answer.text))
    return found(None, "unchecked", detail=verdict["detail"])


def _under(check: JsonObject, amount: Decimal | None) -> Finding:
    kind, limit = check["kind"], Decimal(str(check["limit"]))
    if amount is None:
        return found(False, f"{kind}-unknown", limit=f"{limit:f}")
    is_under = amount <= limit
    code = f"{kind}-under" if is_under else f"{kind}-over"
    return found(is_under, code, limit=f"{limit:f}", amount=f"{amount.normalize():f}")


def _called(name: str, answer: Answer) -> Finding:
    """An empty cell expects no call at all."""
    called = [call.name for call in answer.reply.leading.calls] if answer.reply.leading else []
    names, expected = texts.excerpt(", ".join(dict.fromkeys(called))), texts.excerpt(name)
    if not name:
        return found(False, "unwanted-call", names=names) if called else found(True, "rightly-no-call")
    if name in called:
        return found(True, "called", expected=expected)
    return found(False, "other-call" if called else "no-call", expected=expected, names=names)
