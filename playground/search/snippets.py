"""The stretch of a text in which a query was found, as pieces of plain text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from playground.rendering import displayable
from playground.search.query import Phrase
from playground.search.terms import LONGEST_TERM, fold, is_unspaced

CHARACTERS_BEFORE = 40
CHARACTERS = 200


class Piece(NamedTuple):
    text: str
    is_match: bool = False


def pattern_for(phrases: Sequence[Phrase]) -> re.Pattern[str]:
    """Finds them in folded text."""
    return re.compile("|".join(sorted(map(_expression, phrases), key=len, reverse=True)))


def snippet(text: str, pattern: re.Pattern[str]) -> list[Piece]:
    first = pattern.search(fold(text))
    found_at = _unfolded(text, first.start()) if first else 0
    start = max(0, found_at - CHARACTERS_BEFORE)
    if start:
        start = text.find(" ", start, found_at) + 1 or start
    shown = " ".join(displayable(text[start : start + CHARACTERS]).split())
    return marked("…" * bool(start) + shown + "…" * (start + CHARACTERS < len(text)), pattern)


def marked(text: str, pattern: re.Pattern[str]) -> list[Piece]:
    pieces, done = [], 0
    for match in pattern.finditer(fold(text)):
        start = max(done, _unfolded(text, match.start()))
        end = max(start + 1, _unfolded(text, match.end()))
        while end < len(text) and unicodedata.category(text[end]).startswith("M"):
            end += 1
        pieces += [Piece(text[done:start]), Piece(text[start:end], is_match=True)]
        done = end
    return [*pieces, Piece(text[done:])]


def _expression(phrase: Phrase) -> str:
    # Only ASCII counts as a word's edge here: a class of all letters takes milliseconds to compile.
    *leading, last = phrase.terms
    parts = [term[0] if is_unspaced(term) else term for term in leading]
    is_whole = not (phrase.is_open or is_unspaced(last) or len(last) == LONGEST_TERM)
    start = "" if is_unspaced(phrase.terms[0]) else "(?<![a-z0-9])"
    return start + r"[\W_]*".join(map(re.escape, [*parts, last])) + "(?![a-z0-9])" * is_whole


def _unfolded(text: str, offset: int) -> int:
    """Where an offset into the folded text lies in the text itself."""
    if text.isascii():
        return offset
    return bisect_right(range(len(text) + 1), offset, key=lambda end: len(fold(text[:end]))) - 1
