"""The checks that a prompt and a dataset suggest."""

from collections.abc import Collection, Sequence

from playground.datasets.columns import match
from playground.evaluations.checks.kinds import Kind
from playground.gemini.json_types import JsonObject, as_object
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, Settings

_EXPECTED = ("expected", "expected output", "expected answer", "answer", "ideal", "reference", "label", "output")
_FUNCTION = ("expected function", "function", "expected tool", "tool")
_MOST_FIELDS = 5


def proposed_checks(settings: Settings, columns: Sequence[str], taken: Collection[str]) -> list[JsonObject]:
    """`taken` names the columns that go into the prompt."""
    free = [column for column in columns if column not in taken]
    expected = _first_of(_EXPECTED, free)
    is_json = settings.response_type == JSON_TYPE or (settings.schema and settings.response_type != ENUM_TYPE)
    checks: list[JsonObject] = [{"kind": Kind.SCHEMA}] if is_json or settings.schema else []
    if settings.functions and (function := _first_of(_FUNCTION, free)):
        return [{"kind": Kind.CALLED, "column": function}]
    if not is_json:
        return [*checks, {"kind": Kind.EQUALS, "column": expected}] if expected else checks
    properties = as_object(as_object(settings.schema).get("properties"))
    plain = [name for name in properties if name.isidentifier()]
    fields = {name: column for name in plain if (column := _first_of((f"expected {name}", name), free))}
    if expected and not fields:
        # A lone column is most likely the one field with a fixed set of values.
        likely = [name for name in plain if "enum" in as_object(properties[name])] or plain
        fields = {likely[0] if len(likely) == 1 else "$": expected}
    chosen = list(fields.items())[:_MOST_FIELDS]
    return checks + [{"kind": Kind.FIELD, "path": path, "column": column} for path, column in chosen]


def likely_input(columns: Sequence[str]) -> str:
    """The column that reads most like a question."""
    answer = _first_of(_EXPECTED, columns)
    named = _first_of(("input", "prompt", "question", "message", "text"), columns)
    others = [column for column in columns if column != answer and not _first_of(("id",), [column])]
    return named or (others[0] if len(others) == 1 else "")


def _first_of(names: Sequence[str], columns: Sequence[str]) -> str:
    return next((columns[index] for index in match(names, columns).values() if index is not None), "")
