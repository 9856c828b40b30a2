"""Two texts word by word, and scripts without spaces character by character."""

import re
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Literal

from django.utils.safestring import SafeString, mark_safe

from playground.core import limits

# Thai and Lao, Myanmar, Khmer, kana, and Han with its extensions.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Combining accents and the vowel signs of Indic scripts are not `\w`, but are parts of words.
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"(?:(?:[^\W{_UNSPACED}]|[{_MARKS}])++|\S)\s*+")
_MARKUP = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


@dataclass(frozen=True)
class Piece:
    kind: Literal["same", "removed", "added"]
    text: str


@dataclass(frozen=True)
class WordDiff:
    pieces: list[Piece]
    similarity: float
    is_cut: bool
    """Whether a text had more words than are compared."""

    @property
    def has_changes(self) -> bool:
        return any(piece.kind != "same" for piece in self.pieces)

    @property
    def html(self) -> SafeString:
        """Not from a template, whose loop is slow over tens of thousands of pieces."""
        return mark_safe("".join(_MARKUP[piece.kind].format(escape(piece.text)) for piece in self.pieces))


def words_of(text: str, limit: int) -> list[str]:
    """Each with the white space after it."""
    return [match[0] for match in islice(_WORD.finditer(text), limit)]


def word_diff(before: str, after: str) -> WordDiff:
    """White space alone is no difference."""
    # Unlike difflib, it takes 64 words at a step and little memory, however often they repeat.
    from rapidfuzz.distance import Levenshtein

    limit = limits.DIFF_WORDS
    old, new = words_of(before, limit + 1), words_of(after, limit + 1)
    is_cut, old, new = max(len(old), len(new)) > limit, old[:limit], new[:limit]
    pieces, same = [], 0
    old_at = new_at = 0
    # The last match is empty, and stands at the end of both.
    for old_start, new_start, size in Levenshtein.opcodes(*_numbered(old, new)).as_matching_blocks():
        pieces += [Piece("removed", "".join(old[old_at:old_start])), Piece("added", "".join(new[new_at:new_start]))]
        old_at, new_at, same = old_start + size, new_start + size, same + size
        # Of the same word twice, the longer has the space that parts it from what follows.
        pairs = zip(new[new_start:new_at], old[old_start:old_at], strict=True)
        pieces.append(Piece("same", "".join(max(pair, key=len) for pair in pairs)))
    pieces = [piece for piece in pieces if piece.text]
    return WordDiff(pieces, 2 * same / (len(old) + len(new)) if old or new else 1, is_cut)


def similarity(first: list[str], second: list[str]) -> float:
    """The share of their words that two texts have in common, in order."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(*_numbered(first, second))


def _numbered(first: list[str], second: list[str]) -> tuple[list[int], list[int]]:
    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(word.rstrip(), len(numbers)) for word in words] for words in (first, second))
    return old, new
