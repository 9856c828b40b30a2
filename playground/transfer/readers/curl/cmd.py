"""Splits a command for the Windows command prompt into words."""

import re

from django.utils.translation import gettext as _

from playground.transfer.readers.curl.words import Statement, Word, unreadable_at

_SIGNS = re.compile(r"""\bcurl(?:\.exe)? (?:[^\n']{0,4000}?(?: \^"|"\{""| \^[ \t]*+$))|\bcurl(?:\.exe)? \^""", re.M)
# A browser escapes every sign with a caret, in quotes too, and doubles every backslash.
_BY_BROWSER = re.compile(r'(?: |\^\\)\^"')
_BROWSER_PIECE = re.compile(
    r'\^?\\\^?(?P<escaped>["\\])|(?P<quote>\^?")|\^\n(?P<newline>\n)|(?P<continued>\^[ \t]*+\n)'
    r'|\^(?P<plain>.)|(?P<run>[^\s"\\^|&]++|.)',
    re.DOTALL,
)
_TYPED_PIECE = re.compile(
    r'\\(?P<escaped>"|\\(?=\\{0,64}"))|(?P<quote>")|(?P<continued>\^[ \t]*+\n)|(?P<run>[^\s"\\^|&]++|.)', re.DOTALL
)


def recognises(text: str) -> bool:
    first = re.search(r"^[^\n'#]{0,200}?\b(?=curl[ .])", text, re.MULTILINE)
    return bool(first and _SIGNS.match(text, first.end()))


def statements(text: str) -> list[Statement]:
    pattern = _BROWSER_PIECE if _BY_BROWSER.search(text) else _TYPED_PIECE
    found, word = [Statement()], None
    opened: int | None = None
    closed = None
    for piece in pattern.finditer(text):
        kind = piece.lastgroup or ""
        if kind == "continued":
            continue
        if opened is None and (kind == "newline" or piece[0].isspace() or piece[0] in ("|", "&")):
            word = None
            found += [Statement()] if piece[0] in ("\n", "|", "&") and found[-1].words else []
            continue
        if word is None:
            found[-1].words.append(word := Word(piece.start()))
        if kind != "quote":
            word.add(piece.start(kind), piece[kind])
        elif opened is not None:
            opened, closed = None, piece.end()
        else:
            opened = piece.start()
            if opened == closed:
                word.add(opened, '"')
    if opened is not None:
        raise unreadable_at(text, opened, _("This quote is never closed. The command may be cut short."))
    return [statement for statement in found if statement.words]
