"""Checks and their reasons in the reader's language."""

from django.utils.translation import gettext_lazy as _

from playground.evaluations.checks.kinds import Kind
from playground.evaluations.checks.texts import excerpt
from playground.gemini.json_types import JsonObject

_CHECKS = {
    Kind.EQUALS: _("Equals “%(text)s”"),
    Kind.CONTAINS: _("Contains “%(text)s”"),
    Kind.REGEX: _("Matches %(pattern)s"),
    Kind.SCHEMA: _("Valid against the schema"),
    Kind.CALLED: _("Calls %(text)s"),
    Kind.LATENCY: _("Takes at most %(limit)s s"),
    Kind.COST: _("Costs at most $%(limit)s"),
    Kind.RUBRIC: _("Rubric: %(rubric)s"),
}
_CHECKS_ON_A_COLUMN = {
    Kind.EQUALS: _("Equals the column %(column)s"),
    Kind.CONTAINS: _("Contains the column %(column)s"),
    Kind.FIELD: _("The field %(path)s equals the column %(column)s"),
    Kind.CALLED: _("Calls the function in the column %(column)s"),
    Kind.RUBRIC: _("Rubric, with the column %(column)s: %(rubric)s"),
}
_REASONS = {
    "equal": _("The answer is “%(expected)s”, as expected."),
    "unequal": _("Expected “%(expected)s”, got “%(got)s”."),
    "contained": _("The answer contains “%(expected)s”."),
    "not-contained": _("Expected “%(expected)s” somewhere in “%(got)s”."),
    "matched": _("The pattern matches “%(got)s”."),
    "unmatched": _("Expected a match for %(expected)s, got “%(got)s”."),
    "valid": _("The answer is valid against the schema."),
    "valid-json": _("The answer is JSON. The prompt has no schema."),
    "invalid": _("Not valid at %(path)s: %(detail)s (Violations: %(count)s.)"),
    "not-json": _("Expected JSON, got “%(got)s”."),
    "no-schema": _("Not checked: the run has no verdict on a schema."),
    "unchecked": _("Not checked: %(detail)s"),
    "field-equal": _("%(path)s is %(got)s, as expected."),
    "field-unequal": _("Expected %(path)s to be “%(expected)s”, got %(got)s."),
    "no-field": _("Expected %(path)s to be “%(expected)s”, but there is no such field in %(got)s."),
    "called": _("%(expected)s was called."),
    "other-call": _("Expected a call of %(expected)s, got %(names)s."),
    "no-call": _("Expected a call of %(expected)s, but no function was called."),
    "rightly-no-call": _("No function was called, as expected."),
    "unwanted-call": _("Expected no call, got %(names)s."),
    "latency-under": _("It took %(amount)s s, within the limit of %(limit)s s."),
    "latency-over": _("Expected at most %(limit)s s, but it took %(amount)s s."),
    "latency-unknown": _("Expected at most %(limit)s s, but the time is unknown."),
    "cost-under": _("It cost $%(amount)s, within the limit of $%(limit)s."),
    "cost-over": _("Expected at most $%(limit)s, but it cost $%(amount)s."),
    "cost-unknown": _(
        "Expected at most $%(limit)s, but the cost is unknown. Give the model a price on its connection."
    ),
    "empty-cell": _("Not checked: this row has nothing in the column %(column)s."),
    "file-cell": _("Not checked: this row has a file in the column %(column)s."),
    "no-column": _("Not checked: the dataset has no column %(column)s."),
    "graded": "%(detail)s",
    "ungraded": _("The judge gave no usable grade. It said “%(got)s”."),
}


def describe(check: JsonObject) -> str:
    words = (_CHECKS_ON_A_COLUMN if check.get("column") else _CHECKS)[check["kind"]]
    return _printable(words % {name: excerpt(str(value), 0, 60) for name, value in check.items()})


def explain(reason: JsonObject) -> str:
    return _printable(str(_REASONS[reason["code"]]) % reason)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")
