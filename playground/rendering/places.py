"""Where in Markdown a citation marker can stand, given where the cited words end."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .characters import page_text
from .maths import FORMULA, is_formula
from .shielding import DELIMITER_ROW

_TARGET = r"\((?:[^()\n]|\([^()\n]*+\)){0,4000}+\)"
# What must stay in one piece. A line of `syntax` shows no words of its own.
_WHOLE = re.compile(
    r"^(?P<lead>[-+*>\d.) \t]*+)(?P<fence>`{3,}+(?=[^`\n]*\n)|~{3,}+)(?P<code>(?s:.*?))"
    r"(?:\n[ \t>]*+(?P=fence)[`~]*|\Z)"
    rf"|^(?P<syntax>[ \t>]*+{DELIMITER_ROW}|[-=*_ \t>]++$"
    r"|(?:[ \t]*+(?:>|(?:[-+*]|\d{1,9}[.)]|#{1,6})(?=\s|\Z)(?: \[[ xX]\])?))++)"
    r"|(?P<heading_end>(?<=[ \t])#++[ \t]*+$)"
    r"|(?P<ticks>`++)(?:[^\n]{1,500}?(?<!`)(?P=ticks)(?!`))?"
    rf"|(?P<formula>{FORMULA})"
    rf"|!?\[(?:[^][\n]|\[[^][\n]*+\]){{0,1000}}+\](?:{_TARGET}|\[[^][\n]{{0,200}}+\])"
    r"|\[\^\d{1,3}\]|<[^\s<>]{1,2000}+(?: /)?>|&#?\w{1,32};|\\."
    r"|(?:https?://|www\.)[^\s<>`|*\u3000-\u303f\uff00-\uff20]++|\*++|_++|~~++",
    re.MULTILINE,
)
_DELIMITERS = re.compile(r"(?:[*_]|~~)++")
_JOINER = "\u200d"


class Place(NamedTuple):
    offset: int
    code_end: int | None = None
    """For a place after a fenced block: where the code in it ends."""
    indent: str = ""
    """What a line after that block starts with, to stay in the same list item or quotation."""


def marker_places(text: str, numbers_by_end: Mapping[int, Iterable[int]]) -> tuple[str, dict[Place, list[int]]]:
    """The text as page text, and the numbers that stand at each place in it, in order."""
    source = page_text(text)
    wholes = [match for match in _WHOLE.finditer(source) if not match["formula"] or is_formula(match[0])]
    starts = [match.start() for match in wholes]

    def whole_before(offset: int) -> re.Match[str] | None:
        index = bisect_left(starts, offset) - 1
        return wholes[index] if index >= 0 and offset <= wholes[index].end() else None

    def place_after(floor: int, offset: int) -> Place | None:
        # Back to the last thing that shows, then on to the end of whatever that is a part of.
        while offset > floor:
            whole = whole_before(offset)
            if whole and whole["fence"]:
                return Place(whole.end(), whole.end("code"), re.sub(r"[^>\t]", " ", whole["lead"]))
            if whole and (whole["syntax"] or whole["heading_end"] or _opens_emphasis(source, whole)):
                offset = whole.start()
            elif whole:
                return Place(_past_attached(source, whole.end()))
            elif source[offset - 1].isspace() or source[offset - 1] == "|":
                offset -= 1
            else:
                return Place(_past_attached(source, offset))
        return None

    places: dict[Place, set[int]] = {}
    place, floor = Place(0), 0
    for end in sorted(numbers_by_end):
        offset = min(max(end, 0), len(text)) if source == text else len(page_text(text[: max(end, 0)]))
        # With nothing that shows since the last place, a marker joins it. No stretch is searched twice.
        place = place_after(floor, offset) or place
        floor = max(offset, place.offset)
        places.setdefault(place, set()).update(numbers_by_end[end])
    return source, {place: sorted(numbers) for place, numbers in places.items()}


def _opens_emphasis(source: str, run: re.Match[str]) -> bool:
    return bool(_DELIMITERS.fullmatch(run[0])) and not source[max(run.start() - 1, 0) : run.start()].strip()


def _past_attached(source: str, offset: int) -> int:
    """Past accents, the rest of an emoji, and the delimiters that close an emphasis here."""
    while offset < len(source) and (source[offset - 1] == _JOINER or _is_attached(source[offset])):
        offset += 1
    if not (run := _DELIMITERS.match(source, offset)):
        return offset
    # Chinese has no space to tell an opening run from a closing one, so the line's earlier runs are counted.
    is_open = source.count(run[0], source.rfind("\n", 0, offset) + 1, offset) % 2 == 1
    return run.end() if is_open or not source[run.end() : run.end() + 1].isalnum() else offset


def _is_attached(character: str) -> bool:
    return (
        character == _JOINER or unicodedata.category(character)[0] == "M" or "\U0001f3fb" <= character <= "\U0001f3ff"
    )
