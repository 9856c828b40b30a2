"""Plain words for what the reader and the validator found."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from playground.core import limits
from playground.schemas.reading import JsonMistake

_MISTAKES = {
    "unfinished": gettext_lazy("the text ends before the JSON does. A closing } or ] may be missing."),
    "trailing-comma": gettext_lazy("JSON allows no comma after the last item."),
    "comment": gettext_lazy("JSON allows no comments."),
    "fence": gettext_lazy("a code fence (```) is not part of JSON."),
    "single-quotes": gettext_lazy('JSON needs double quotes ("), not single quotes.'),
    "curly-quotes": gettext_lazy('JSON needs straight double quotes ("), not curly quotes.'),
    "full-width": gettext_lazy("this punctuation is full-width. JSON needs the plain , : { } [ ]."),
    "literal": gettext_lazy("JSON writes true, false and null, not Python's True, False and None."),
    "ellipsis": gettext_lazy("these dots stand for something left out, which JSON does not allow."),
    "unquoted-key": gettext_lazy("expected a key in double quotes."),
    "missing-comma": gettext_lazy("a comma is missing before this, or a quote inside a string needs a backslash."),
    "missing-colon": gettext_lazy("expected a colon after the key."),
    "bracket": gettext_lazy("this bracket does not match the one that is open."),
    "extra-text": gettext_lazy("there is more text after the end of the JSON."),
    "open-string": gettext_lazy('this string has no closing quote ("). A line break inside one is written \\n.'),
    "control-character": gettext_lazy("a tab or control character inside a string needs an escape, such as \\t."),
    "escape": gettext_lazy("this is not a JSON escape. A backslash itself is written twice (\\\\)."),
    "number": gettext_lazy("JSON writes numbers like 7, 0.5 or 1e3, with no leading zero or separator."),
    "value": gettext_lazy("expected a value. Text needs double quotes."),
    "duplicate-key": gettext_lazy("duplicate key: this object already has one of that name."),
    "not-finite": gettext_lazy("JSON has no NaN or Infinity, and no number this large."),
    "too-deep": gettext_lazy("this is nested more than %(depth)s levels deep."),
    "not-object": gettext_lazy("expected an object, which starts with {."),
}

_TYPES = {
    "string": gettext_lazy("a string"),
    "integer": gettext_lazy("an integer"),
    "number": gettext_lazy("a number"),
    "boolean": gettext_lazy("true or false"),
    "array": gettext_lazy("an array"),
    "object": gettext_lazy("an object"),
    "null": gettext_lazy("null"),
}

_VIOLATIONS = {
    "type": gettext_lazy("expected %(value)s"),
    "const": gettext_lazy("expected %(value)s"),
    "enum": gettext_lazy("expected one of %(value)s"),
    "required": gettext_lazy("required, but missing"),
    "unexpected": gettext_lazy("not allowed here"),
    "format": gettext_lazy("expected the format %(value)s"),
    "pattern": gettext_lazy("expected to match %(value)s"),
    "minimum": gettext_lazy("expected %(value)s or more"),
    "maximum": gettext_lazy("expected %(value)s or less"),
    "exclusiveMinimum": gettext_lazy("expected more than %(value)s"),
    "exclusiveMaximum": gettext_lazy("expected less than %(value)s"),
    "multipleOf": gettext_lazy("expected a multiple of %(value)s"),
    "minLength": gettext_lazy("expected a length of %(value)s or more"),
    "maxLength": gettext_lazy("expected a length of %(value)s or less"),
    "minItems": gettext_lazy("expected %(value)s or more items"),
    "maxItems": gettext_lazy("expected %(value)s or fewer items"),
    "minProperties": gettext_lazy("expected %(value)s or more properties"),
    "maxProperties": gettext_lazy("expected %(value)s or fewer properties"),
    "uniqueItems": gettext_lazy("expected no repeated items"),
    "no-alternative": gettext_lazy("matches none of the alternatives"),
    "oneOf": gettext_lazy("matches more than one of the oneOf alternatives"),
    "regex": gettext_lazy("expected a regular expression"),
    "reference": gettext_lazy("a $ref leads nowhere (%(value)s). Other files and addresses are never fetched"),
}


def describe_mistake(mistake: JsonMistake) -> str:
    cause = str(_MISTAKES[mistake.cause]) % {"depth": limits.JSON_DEPTH}
    return _("Line %(line)s, column %(column)s: %(cause)s") % {**vars(mistake), "cause": cause}


def describe_violation(rule: str, value: str) -> str:
    if rule == "type":
        value = _(" or ").join(str(_TYPES[name]) for name in value.split())
    if rule not in _VIOLATIONS:
        return _("does not satisfy %(keyword)s") % {"keyword": rule}
    return str(_VIOLATIONS[rule]) % {"value": value}


def describe_schema_fault(path: str, rule: str, value: str) -> str:
    # True and false are schemas too, but nobody who made this mistake meant one.
    value = value.replace("boolean object", "object") if rule == "type" else value
    facts = {"path": path, "fault": describe_violation(rule, value)}
    if path:
        return _("The schema is not valid at %(path)s: %(fault)s.") % facts
    return _("The schema is not valid: %(fault)s.") % facts
