"""Comparing an answer's text with what was expected."""

import unicodedata
from os.path import commonprefix

from playground.evaluations.checks.kinds import Finding, found
from playground.gemini.json_types import JsonObject

_SHOWN_CHARACTERS = 120


def comparable(text: str, check: JsonObject) -> str:
    """Line endings and the way that an accent is encoded never count. Case and surrounding space do if asked."""
    text = text.replace("\r\n", "\n")
    text = text if check.get("keep_space") else text.strip()
    return unicodedata.normalize("NFC", text if check.get("match_case") else text.casefold())


def excerpt(text: str, start: int = 0, length: int = _SHOWN_CHARACTERS) -> str:
    return "…" * (start > 0) + text[start : start + length] + "…" * (len(text) > start + length)


def equals(check: JsonObject, expected: str, text: str) -> Finding:
    ours, theirs = comparable(expected, check), comparable(text, check)
    if ours == theirs:
        return found(True, "equal", expected=excerpt(expected))
    if not check.get("keep_space"):
        expected, text = expected.strip(), text.strip()
    # Two long texts are shown from just before where they part.
    alike = len(commonprefix([ours, theirs]))  # noqa: RUF071
    start = 0 if alike < _SHOWN_CHARACTERS - 20 else alike - 20
    return found(False, "unequal", expected=excerpt(expected, start), got=excerpt(text, start))


def contains(check: JsonObject, expected: str, text: str) -> Finding:
    if not (wanted := comparable(expected, check)):
        # Every answer contains nothing, so a gap in the dataset would pass unseen.
        return found(None, "empty-cell", column=check.get("column", ""))
    if wanted in comparable(text, check):
        return found(True, "contained", expected=excerpt(expected))
    return found(False, "not-contained", expected=excerpt(expected), got=excerpt(text))
