"""Reads JSON as people type and paste it, and finds the place and likely cause of a mistake."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from playground.core import limits

# The closing quote is optional so that an unfinished string is passed once, not once for each quote in it.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_STRING_OR_ODD_SPACE = re.compile(rf"({_STRING})|[^\S \t\n]|[\u200b\u2060\ufeff]")
_FENCED = re.compile(r"(\s*+`{3,}+ ?(?:[A-Za-z]++5?(?=[\s{\[]))?)(.*?)(?<!`)(`{3,}+\s*+)", re.DOTALL)
_TOKEN = re.compile(rf"(?P<string>{_STRING})(?P<colon>\s*+:)?|[{{}}\[\]]|(?P<number>NaN|-?Infinity|-?\d[\d.eE+-]*+)")

# What the parser stopped at, and what that suggests.
_CAUSES_BY_TEXT = {
    r"\s*\Z": "unfinished",
    r",\s*[}\]]": "trailing-comma",
    r"//|/\*|#": "comment",
    r"```": "fence",
    r"'": "single-quotes",
    r"[“”„‘’«»「」＂]": "curly-quotes",
    r"[，：｛｝［］]": "full-width",
    r"(True|False|None|TRUE|FALSE|NULL)\b": "literal",
    r"\.\.\.|…": "ellipsis",
}
_CAUSES_BY_COMPLAINT = {
    "Expecting property name": "unquoted-key",
    "Expecting ','": "missing-comma",
    "Expecting ':'": "missing-colon",
    "Extra data": "extra-text",
    "Unterminated string": "open-string",
    "Invalid control": "control-character",
    "Invalid \\": "escape",
}


@dataclass
class JsonMistake(Exception):
    cause: str
    line: int
    column: int

    @classmethod
    def at(cls, text: str, position: int, cause: str) -> "JsonMistake":
        return cls(cause, text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position))


def read_pasted(text: str, *, object_only: bool) -> Any:
    """Read JSON, overlooking what copying adds to it."""
    text = _blank_out_wrapping(text)
    value = read_strict(text)
    if object_only and not isinstance(value, dict):
        raise JsonMistake.at(text, len(text) - len(text.lstrip()), "not-object")
    return value


def is_blank(text: str) -> bool:
    return not _blank_out_wrapping(text).strip()


def read_strict(text: str) -> Any:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise _diagnose(text, error) from None
    except (RecursionError, ValueError):
        _check_tokens(text)
        raise
    _check_tokens(text)
    return value


def _blank_out_wrapping(text: str) -> str:
    """Turn a code fence and unusual spaces into plain spaces, so that lines and columns stay as they were typed."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    text = _STRING_OR_ODD_SPACE.sub(lambda match: match[1] or " ", text)
    if fenced := _FENCED.fullmatch(text):
        return re.sub(r"\S", " ", fenced[1]) + fenced[2]
    return text


def _diagnose(text: str, error: json.JSONDecodeError) -> JsonMistake:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    complaint = next((cause for start, cause in _CAUSES_BY_COMPLAINT.items() if error.msg.startswith(start)), "value")
    if rest.startswith("\n") and (curly := re.search(r"[“”][ ,]*+\Z", text[: error.pos])):
        return JsonMistake.at(text, curly.start(), "curly-quotes")
    if complaint in {"open-string", "control-character", "escape"}:
        return JsonMistake.at(text, error.pos, "open-string" if rest.startswith("\n") else complaint)
    if rest.startswith(("}", "]")):
        if before.endswith(","):
            return JsonMistake.at(text, len(before) - 1, "trailing-comma")
        if complaint in {"missing-comma", "unquoted-key"}:
            return JsonMistake.at(text, error.pos, "bracket")
    if complaint == "missing-comma" and re.match(r"\d[\dxX.eE_]", text[error.pos - 1 : error.pos + 1]):
        return JsonMistake.at(text, error.pos, "number")
    cause = next((cause for pattern, cause in _CAUSES_BY_TEXT.items() if re.match(pattern, rest)), complaint)
    return JsonMistake.at(text, len(before) if cause == "unfinished" else error.pos, cause)


def _check_tokens(text: str) -> None:
    """Refuse what Python's parser lets through, or fails on without saying where."""
    keys_by_level: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            key = json.loads(token["string"])
            if key in keys_by_level[-1]:
                raise JsonMistake.at(text, token.start(), "duplicate-key")
            keys_by_level[-1].add(key)
        elif token["number"]:
            if not _is_finite(token["number"]):
                raise JsonMistake.at(text, token.start(), "not-finite")
        elif token[0] in "{[":
            keys_by_level.append(set())
            if len(keys_by_level) > limits.JSON_DEPTH:
                raise JsonMistake.at(text, token.start(), "too-deep")
        elif token[0] in "}]":
            keys_by_level.pop()


def _is_finite(number: str) -> bool:
    try:
        return math.isfinite(float(number))
    except ValueError:
        return False
