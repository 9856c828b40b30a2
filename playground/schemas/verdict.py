import asyncio
from dataclasses import asdict, dataclass
from typing import Literal, Self

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject
from playground.schemas import worker
from playground.schemas.dialects import Dialect
from playground.schemas.reading import JsonMistake
from playground.schemas.wording import describe_mistake, describe_schema_fault, describe_violation


@dataclass(frozen=True)
class Violation:
    path: str
    message: str


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["valid", "invalid", "not-json", "unchecked"]
    violations: tuple[Violation, ...] = ()
    violation_count: int = 0
    detail: str = ""
    has_schema: bool = True

    @property
    def unlisted_count(self) -> int:
        return self.violation_count - len(self.violations)

    def to_json(self) -> JsonObject:
        return {**asdict(self), "violations": [asdict(violation) for violation in self.violations]}

    @classmethod
    def from_json(cls, data: JsonObject) -> Self:
        fields: JsonObject = {**data, "violations": tuple(Violation(**violation) for violation in data["violations"])}
        return cls(**fields)


async def judge(text: str, schema: JsonObject | None, dialect: Dialect, *, bare_enum: bool = False) -> Verdict:
    """Check a reply against a schema or, with none, that it is JSON. With `bare_enum` the text is the value itself."""
    if bare_enum and schema is None:
        return Verdict("unchecked", detail=_("There is no schema that lists the allowed values."), has_schema=False)
    request = {"schema": schema, "dialect": dialect, "text": text, "bare_enum": bare_enum}
    match await asyncio.wrap_future(worker.submit(request)):
        case {"findings": findings, "count": count}:
            violations = tuple(Violation(path, describe_violation(rule, value)) for path, rule, value in findings)
            return Verdict("invalid" if count else "valid", violations, count, has_schema=schema is not None)
        case {"mistake": mistake}:
            outcome: Literal["unchecked", "not-json"] = "unchecked" if mistake["cause"] == "too-deep" else "not-json"
            return Verdict(outcome, detail=describe_mistake(JsonMistake(**mistake)), has_schema=schema is not None)
        case {"schema_fault": fault}:
            reason = describe_schema_fault(*fault)
        case {"unreadable": True}:
            reason = _("The reply or the schema holds a value that the validator cannot read, such as half an emoji.")
        case _:
            reason = _("Checking took too long or too much memory. Simplify the schema's alternatives or patterns.")
    return Verdict("unchecked", detail=reason, has_schema=schema is not None)
