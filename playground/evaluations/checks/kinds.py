"""A check is a JSON object with a `kind` and these fields:

equals, contains  `text` or `column`; `match_case`; `keep_space`
regex             `pattern`; `match_case`
schema            none
field             `path`; `column`; `match_case`; `keep_space`
called            `text` or `column`
latency, cost     `limit`, in seconds or dollars, as text
rubric            `rubric`; `connection`; `model`; optionally `column`, a reference answer

A result's `reason` is a code and its values. `wording.explain` puts it into the reader's language.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply

CaseValues = Mapping[str, str | JsonObject]
"""A row's cells by the name of their column."""


class Kind(StrEnum):
    EQUALS = "equals"
    CONTAINS = "contains"
    REGEX = "regex"
    SCHEMA = "schema"
    FIELD = "field"
    CALLED = "called"
    LATENCY = "latency"
    COST = "cost"
    RUBRIC = "rubric"


@dataclass(frozen=True)
class Answer:
    reply: Reply
    verdicts: Mapping[str, JsonObject]
    cost: Decimal | None
    total_ms: int | None

    @property
    def text(self) -> str:
        return self.reply.leading.text() if self.reply.leading else ""


@dataclass(frozen=True)
class Finding:
    passed: bool | None
    """None when the check could not be made, which is not the answer's fault."""
    reason: JsonObject

    def as_result(self, position: int, *, is_model_graded: bool = False) -> JsonObject:
        return {"check": position, "passed": self.passed, "reason": self.reason, "is_model_graded": is_model_graded}


def found(passed: bool | None, code: str, **values: object) -> Finding:
    return Finding(passed, {"code": code, **values})
