"""Citation markers in a text.

Markers never pass through the Markdown parser. A copy of the text with probes in it is rendered to learn where each
place ends up among the visible characters, and the markers go into the HTML of the untouched text. So they cannot
change its formatting, and no text can produce one.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from html import unescape
from itertools import accumulate

from .characters import escape
from .code import CODE_BLOCK_END
from .markdown import render_markdown, to_html
from .places import Place, marker_places

# Punctuation at both ends, so that emphasis beside a probe still opens and closes.
_PROBE = re.compile("⸤\ufdd6(\\d{1,9})\ufdd6⸥")
_TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')
_SENTENCE = re.compile(r"[^\n.。]*[\n.。]?")
_UNBROKEN = re.compile(r'<(a|code|math|sup)[ >]|<(div) class="code-block">')
_CLOSING_EMPHASIS = re.compile(r"(?:</(?:strong|em|del)>)*")


def render_marked(text: str, numbers_by_end: Mapping[int, Iterable[int]], marker: Callable[[int], str]) -> str:
    """`render_markdown` of the text, with the HTML that `marker` gives for each number where its words end."""
    html = render_markdown(text)
    source, places = marker_places(text, numbers_by_end)
    if not places:
        return html
    offsets = _visible_offsets(source, list(places), _visible(html))
    numbers_at: dict[int, set[int]] = {}
    for position, numbers in zip(_html_positions(html, offsets), places.values(), strict=True):
        numbers_at.setdefault(position, set()).update(numbers)
    return _inserted(html, {at: "".join(map(marker, sorted(numbers))) for at, numbers in numbers_at.items()})


def marked_markdown(text: str, numbers_by_end: Mapping[int, Iterable[int]]) -> str:
    """The Markdown itself, with `[1, 2]` where the cited words end."""
    source, places = marker_places(text, numbers_by_end)
    markers = {}
    for place, numbers in places.items():
        marker = f"[{', '.join(map(str, numbers))}]"
        if place.code_end is not None:
            markers[place.offset] = f"\n{place.indent}{marker}\n{place.indent}"
        elif place.offset == 0:
            markers[0] = f"{marker}\n\n"
        else:
            # Straight before a bracket, it would make a link.
            markers[place.offset] = f" {marker} " if source.startswith(("(", "["), place.offset) else f" {marker}"
    return _inserted(source, markers)


def _inserted(text: str, insertions: Mapping[int, str]) -> str:
    cuts = sorted(insertions)
    pieces = (text[start:end] + insertions[end] for start, end in zip([0, *cuts], cuts, strict=False))
    return "".join(pieces) + text[max(cuts, default=0) :]


def _visible(html: str) -> str:
    return unescape(_TAG.sub("", html))


def _visible_offsets(source: str, places: list[Place], visible: str) -> list[int]:
    """How many visible characters come before each place. The numbers never go down."""
    probes = {
        place.code_end or place.offset: f"⸤\ufdd6{index}\ufdd6⸥" for index, place in enumerate(places) if place.offset
    }
    pieces = _PROBE.split(_visible(to_html(_inserted(source, probes), None)))
    found = dict(zip(map(int, pieces[1::2]), accumulate(map(len, pieces[::2])), strict=False))
    # A probe that vanished, in a link's address say, takes the place of the one before it.
    offsets = list(accumulate((found.get(index, 0) for index in range(len(places))), max))
    probed = "".join(pieces[::2])
    return offsets if probed == visible else list(accumulate(_realigned(offsets, probed, visible), max))


def _realigned(offsets: list[int], probed: str, visible: str) -> Iterator[int]:
    """The same offsets in `visible`, where a probe did change how something was read."""
    ours, theirs = _SENTENCE.findall(probed), _SENTENCE.findall(visible)
    our_starts, their_starts = (list(accumulate(map(len, each), initial=0)) for each in (ours, theirs))
    stretches = SequenceMatcher(None, ours, theirs).get_opcodes()
    for offset in offsets:
        stretch = stretches[bisect_left(stretches, offset, key=lambda stretch: our_starts[stretch[2]])]
        our_start, our_end = (our_starts[index] for index in stretch[1:3])
        start, end = (their_starts[index] for index in stretch[3:])
        if visible.endswith(probed[offset:our_end], start, end):
            yield end - (our_end - offset)
        else:
            yield min(start + offset - our_start, end)


def _html_positions(html: str, offsets: list[int]) -> Iterator[int]:
    """The position in the HTML after each number of visible characters, outside links, code and maths."""
    waiting = offsets[::-1]
    seen = position = unbroken_end = 0
    for index, piece in enumerate(_TAG.split(html)):
        if index % 2 == 0:
            text = unescape(piece)
            while waiting and text and waiting[-1] <= seen + len(text):
                after = max(position + len(escape(text[: waiting.pop() - seen])), unbroken_end)
                closing = _CLOSING_EMPHASIS.match(html, after)
                yield closing.end() if closing else after
            seen += len(text)
        elif position >= unbroken_end and (unbroken := _UNBROKEN.match(piece)):
            end = f"</{unbroken[1]}>" if unbroken[1] else CODE_BLOCK_END
            unbroken_end = html.index(end, position) + len(end)
        position += len(piece)
    yield from (len(html) for _ in waiting)
