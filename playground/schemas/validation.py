"""Validation itself. Only the worker process imports this, since the validator can hold the GIL for hours."""

import re
from collections.abc import Iterator
from typing import Any

import jsonschema_rs

from playground.core import limits
from playground.gemini.declarations import openapi_to_json_schema
from playground.gemini.json_types import JsonObject, as_text
from playground.schemas.dialects import Dialect
from playground.schemas.paths import Path, format_path, quote
from playground.schemas.reading import JsonMistake, read_strict

# A path, the rule that is broken there, and what the rule asks for.
Finding = tuple[Path, str, str]

_KNOWN_DRAFT = re.compile(r"https?://json-schema\.org/(draft-0[467]|draft/(2019-09|2020-12))/schema#?")
_UNEXPECTED_PROPERTIES = {"additionalProperties", "unevaluatedProperties"}


def examine(
    schema: JsonObject | None, dialect: Dialect, text: str | None = None, bare_enum: bool = False
) -> JsonObject:
    """Check a schema and, if there is a text, that text against it."""
    try:
        value = text.strip() if text is not None and bare_enum else read_strict("null" if text is None else text)
    except JsonMistake as mistake:
        return {"mistake": vars(mistake)}
    try:
        validator = _compile(schema or {}, dialect)
    except jsonschema_rs.ValidationError as error:
        return {"schema_fault": _formatted(next(_findings(error)))}
    if text is None:
        return {}
    if bare_enum and not validator.is_valid(value) and _is_valid_json(validator, value):
        return {"findings": [], "count": 0}
    findings = [finding for error in validator.iter_errors(value) for finding in _findings(error)]
    return {"findings": [_formatted(each) for each in findings[: limits.VIOLATIONS_SHOWN]], "count": len(findings)}


def examine_schemas(schemas: list[tuple[JsonObject, Dialect]]) -> JsonObject:
    """The first fault among these schemas, with its schema's position."""
    answers = ({**examine(*each), "position": position} for position, each in enumerate(schemas))
    return next((answer for answer in answers if "schema_fault" in answer), {})


def _compile(schema: JsonObject, dialect: Dialect) -> jsonschema_rs.Validator:
    schema = openapi_to_json_schema(schema) if dialect == "openapi" else dict(schema)
    # Gemini ignores $schema, so an unknown one is no reason to refuse.
    if not _KNOWN_DRAFT.fullmatch(as_text(schema.get("$schema"))):
        schema.pop("$schema", None)
    return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True)


def _is_valid_json(validator: jsonschema_rs.Validator, text: str) -> bool:
    """A bare enum value has no quotes to tell the number 1 from the string "1"."""
    try:
        value = read_strict(text)
    except JsonMistake:
        return False
    return not isinstance(value, str) and validator.is_valid(value)


def _formatted(finding: Finding) -> tuple[str, str, str]:
    path, rule, value = finding
    return format_path(path), rule, value


def _findings(error: jsonschema_rs.ValidationError) -> Iterator[Finding]:
    path, rule, facts = error.instance_path, error.kind.name, error.kind.as_dict()
    if rule == "required":
        yield [*path, facts["property"]], rule, ""
    elif rule in _UNEXPECTED_PROPERTIES:
        yield from (([*path, name], "unexpected", "") for name in facts["unexpected"])
    elif rule == "falseSchema":
        yield path, "unexpected", ""
    elif rule == "type":
        yield path, rule, _type_names(facts["types"])
    elif rule == "enum":
        yield path, rule, quote(facts["options"])[1:-1]
    elif isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Referencing):
        yield path, "reference", quote(error.message)[1:-1]
    elif rule == "format" and facts["format"] == "regex":
        yield path, "regex", ""
    elif isinstance(
        error.kind, jsonschema_rs.ValidationErrorKind.AnyOf | jsonschema_rs.ValidationErrorKind.OneOfNotValid
    ):
        yield from _among_alternatives(path, error.kind.context)
    else:
        yield path, rule, "" if "context" in facts else quote(next(iter(facts.values()), ""))


def _among_alternatives(path: Path, alternatives: list[list[jsonschema_rs.ValidationError]]) -> Iterator[Finding]:
    """When only one alternative has the value's type, as with "an object or null", report what is wrong within it."""
    wanted_types: list[str] = []
    candidates = []
    for errors in alternatives:
        wrong_type = [error for error in errors if error.kind.name == "type" and error.instance_path == path]
        if wrong_type:
            wanted_types += wrong_type[0].kind.as_dict()["types"]
        else:
            candidates.append(errors)
    if not candidates:
        yield path, "type", _type_names(wanted_types)
    elif len(candidates) == 1:
        yield from (finding for error in candidates[0] for finding in _findings(error))
    else:
        yield path, "no-alternative", ""


def _type_names(types: list[Any]) -> str:
    return " ".join(sorted(set(types), key=lambda name: (name == "null", name)))
