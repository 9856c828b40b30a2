"""From bytes, as people save and paste them, to JSON values."""

import json
import math
import re
from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.json_types import NESTING_LEVELS, is_too_deep
from playground.transfer.document import UnreadableError

_OPENING_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)[\w+-]*+[ \t]*+\n")
_SPACE = re.compile(r"[\s\ufeff]*")


def decoded(data: bytes, errors: str = "strict") -> str:
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "ignore")
        cause = _("This is not UTF-8 or UTF-16 text. Save it as UTF-8.")
        raise UnreadableError(cause, before.count("\n") + 1, len(before) - before.rfind("\n")) from None


def unwrapped(text: str) -> str:
    """Without a Markdown fence around it. Every line keeps its number, so that an error can name it."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if fence := _OPENING_FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip(fence[1][0]).rstrip()
    return text


def json_values(text: str) -> list[Any]:
    """One value, or several in a row as JSON Lines has them."""
    decoder = json.JSONDecoder(strict=False, parse_float=_finite, parse_constant=_finite)
    too_deep = _("The JSON is nested more than %(limit)d levels deep.") % {"limit": NESTING_LEVELS}
    values, at = [], _after_space(text, 0)
    while at < len(text):
        try:
            value, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise UnreadableError(_cause_of(error), error.lineno, error.colno) from None
        except RecursionError:
            raise UnreadableError(too_deep, text.count("\n", 0, at) + 1) from None
        except ValueError:
            cause = _("The JSON that starts here holds a number that is too large, or NaN.")
            raise UnreadableError(cause, text.count("\n", 0, at) + 1) from None
        if text.count("{", at, end) + text.count("[", at, end) > NESTING_LEVELS and is_too_deep(value):
            raise UnreadableError(too_deep, text.count("\n", 0, at) + 1)
        values.append(value)
        at = _after_space(text, end)
    return values


def _after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError
    return value


def _cause_of(error: json.JSONDecodeError) -> str:
    found = error.doc[error.pos : error.pos + 1]
    if not found or error.msg.startswith("Unterminated"):
        return _("The JSON breaks off before its end. Copy or download it again, whole.")
    if found in "'“”‘’":
        return _('JSON needs straight double quotes (") here.')
    if found in ".…":
        return _("The dots stand for something that was left out. Fill it in, or remove them.")
    if found in "/#":
        return _("JSON has no comments. Remove this one.")
    if found in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return _("JSON allows no comma before a closing bracket. Remove it.")
    return _("This is not valid JSON: %(reason)s.") % {"reason": error.msg.removesuffix(" at")}
