"""What was typed, as phrases that must all occur. Only quotation marks have a meaning."""

import re
from dataclasses import dataclass

from playground.search.terms import is_unspaced, terms_of

_QUOTES = '"“”„«»「」『』\uff02'


@dataclass(frozen=True)
class Phrase:
    terms: tuple[str, ...]
    is_open: bool
    """Whether its last term is only the start of one."""


def parse(query: str) -> list[Phrase]:
    """A word that holds punctuation, such as `max_tokens`, is a phrase too."""
    phrases = []
    for piece in re.finditer(rf"[{_QUOTES}][^{_QUOTES}]*(?P<closed>[{_QUOTES}])?|[^\s{_QUOTES}]+", query):
        if terms := terms_of(piece[0]):
            phrases.append(_phrase(terms, is_being_typed=piece.end() == len(query) and not piece["closed"]))
    return list(dict.fromkeys(phrases))


def _phrase(terms: list[str], is_being_typed: bool) -> Phrase:
    if not is_unspaced(terms[-1]):
        return Phrase(tuple(terms), is_being_typed)
    # In the text, the last character may be paired with one that follows.
    if len(terms) > 1 and is_unspaced(terms[-2]) and terms[-2][1:] == terms[-1]:
        return Phrase(tuple(terms[:-1]), is_open=False)
    return Phrase(tuple(terms), is_open=True)
