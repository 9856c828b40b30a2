"""What can be said about a schema before it is sent. Nothing here alters it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.gemini.declarations import TYPES
from playground.gemini.json_types import JsonObject, as_text
from playground.schemas import worker
from playground.schemas.dialects import Dialect, is_honoured, subschemas
from playground.schemas.paths import Path, format_path, quote
from playground.schemas.wording import describe_schema_fault

_OPENAPI_TYPES = tuple(name.upper() for name in TYPES)
_NOTES_SHOWN = 8
_PLACES_SHOWN = 3


def check_schema(schema: JsonObject, dialect: Dialect) -> None:
    """Raise ValidationError unless this is a valid schema."""
    if fault := first_fault([(schema, dialect)]):
        raise ValidationError(fault[1], code="schema")


def first_fault(schemas: Sequence[tuple[JsonObject, Dialect]]) -> tuple[int, str] | None:
    """The position of an invalid schema, and what is wrong. It waits for the worker, so keep it off the event loop.

    Schemas that are too slow to check pass: Gemini has the last word on them.
    """
    for position, (schema, dialect) in enumerate(schemas):
        for path, subschema in subschemas(schema):
            if "type" in subschema and (problem := _type_problem(subschema["type"], dialect)):
                return position, f"{format_path((*path, 'type'))}: {problem}"
    answer = _ask_worker(json.dumps(schemas)) if schemas else None
    if answer and "schema_fault" in answer:
        return answer["position"], describe_schema_fault(*answer["schema_fault"])
    return None


# The form is checked whenever its draft is saved, and its schemas have seldom changed.
@lru_cache(maxsize=16)
def _ask_worker(schemas: str) -> JsonObject | None:
    return worker.submit({"schemas": json.loads(schemas)}).result()


def _type_problem(declared: object, dialect: Dialect) -> str | None:
    if dialect == "openapi" and isinstance(declared, list):
        return _('a list of types is JSON Schema. Choose the JSON option, or give one type and "nullable": true.')
    for name in declared if isinstance(declared, list) else [declared]:
        if dialect == "json" and name in _OPENAPI_TYPES:
            problem = _("%(type)s is OpenAPI's spelling. Choose the OpenAPI option, or write types in lower case.")
            return problem % {"type": quote(name)}
        # Gemini reads OpenAPI's types in either case.
        known = name in TYPES if dialect == "json" else as_text(name).lower() in (*TYPES, "type_unspecified")
        if not known:
            types = ", ".join(TYPES if dialect == "json" else _OPENAPI_TYPES)
            return _("%(type)s is not a type. Use one of %(types)s.") % {"type": quote(name), "types": types}
    return None


def schema_notes(schema: JsonObject, dialect: Dialect) -> list[str]:
    """Advice on what Gemini will ignore or refuse in this schema, and where."""
    places: defaultdict[str, list[Path]] = defaultdict(list)
    for path, subschema in subschemas(schema):
        for keyword in subschema:
            if not is_honoured(keyword, dialect):
                places[keyword].append(path)
    notes = [_keyword_note(keyword, paths, dialect) for keyword, paths in list(places.items())[:_NOTES_SHOWN]]
    if len(places) > _NOTES_SHOWN:
        notes.append(_("The same goes for other keywords (%(count)s more).") % {"count": len(places) - _NOTES_SHOWN})
    if dialect == "openapi" and schema.get("type") in TYPES:
        notes.append(_("Lower-case types are JSON Schema's spelling. If that is what this is, choose the JSON option."))
    if "type" not in schema and any(key in schema for key in ("schema", "json_schema", "responseJsonSchema")):
        notes.append(_("This looks like a wrapper around a schema. Keep only the schema inside it."))
    elif schema and not any(is_honoured(key, dialect) or key in {"allOf", "const", "not"} for key in schema):
        notes.append(_("If this is an example of a reply, open the builder and choose “From an example”."))
    return notes


def _keyword_note(keyword: str, paths: list[Path], dialect: Dialect) -> str:
    places = ", ".join(format_path(path) or _("the top level") for path in paths[:_PLACES_SHOWN])
    if len(paths) > _PLACES_SHOWN:
        places = _("%(places)s and %(count)s more") % {"places": places, "count": len(paths) - _PLACES_SHOWN}
    if dialect == "openapi":
        note = _(
            "Gemini refuses %(keyword)s in an OpenAPI schema (at %(places)s). Remove it, or choose the JSON option."
        )
    elif keyword == "nullable":
        note = _('Gemini ignores %(keyword)s (at %(places)s). Add "null" to the types, or choose the OpenAPI option.')
    else:
        note = _("Gemini ignores %(keyword)s (at %(places)s). It is sent all the same.")
    return note % {"keyword": quote(keyword), "places": places}
