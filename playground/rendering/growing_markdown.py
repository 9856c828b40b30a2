"""Markdown that streams. Only a short window at its end is parsed again."""

import re
from functools import cache

from .characters import escape
from .code import CODE_BLOCK_END, highlight
from .cuts import MAX_CODE_CHARS, find_cut
from .growing import GrowingHtml
from .markdown import to_html
from .patches import TextOp, content_end

# A cut costs a second parse, so a short window is left whole.
_WINDOW_CHARS = 160
# Flushes run on the event loop. Code in a bigger burst waits for the finish.
_MAX_HIGHLIGHTED_BURST = 2 * MAX_CODE_CHARS

_PLAIN_WORDS = re.compile(r"""[^\x00-\x1f#$&*<>@\[\\\]_`|~)\ufdd0-\ufdd5]*""")
_ENDS_IN_WORDS = re.compile(r"""[^\W\d_][\w,.;:!?'"%，。、；：！？-]{0,20} *\Z""")
_TEXT_BLOCK_ENDS = ("</p>", "</li>", "</h")
# An opening tag, with the heading that a reopened table or code block repeats.
_OPENING = re.compile(r'<(\w+)[^>]*>(?:<thead>.*?</thead>|<div class="code-head">.*?</div>)?')


class GrowingMarkdown(GrowingHtml):
    def __init__(self) -> None:
        super().__init__()
        self._window = ""
        self._open_tags: tuple[str, ...] = ()  # The elements that the settled HTML leaves open.
        self._highlight = cache(highlight)  # The finish meets the same code again.

    def _grow(self, text: str) -> list[TextOp]:
        if len(self._window) <= MAX_CODE_CHARS and (ops := self._extend_without_parsing(text)) is not None:
            self._window += text
            return ops
        self._window += text
        settled = self._settle() if len(self._window) > _WINDOW_CHARS or self._window.find("```", 1) > 0 else ""
        return self._show(settled, self._continuation(to_html(self._window, None)))

    def _render_whole(self, text: str) -> str:
        return to_html(text, self._highlight)

    def _extend_without_parsing(self, text: str) -> list[TextOp] | None:
        """Add lines to open code or words to open prose. The next parse corrects a wrong guess."""
        window, tail = self._window, self._tail
        if window.startswith("```") and tail.endswith(CODE_BLOCK_END):
            if "\n" not in window or "```" in window[3:] + text:
                return None
            end, unshown = len(tail) - len(CODE_BLOCK_END), "\n"
            if tail.endswith("<code>", 0, end):
                return None
        elif _PLAIN_WORDS.fullmatch(text) and "://" not in text and _ENDS_IN_WORDS.search(window[-8:]):
            end, unshown = content_end(tail), " "
            if not tail.startswith(_TEXT_BLOCK_ENDS, end) or tail[end - 1] != window.rstrip(" ")[-1]:
                return None
        else:
            return None
        added = escape((window[len(window.rstrip(unshown)) :] + text).rstrip(unshown))
        self._tail = tail[:end] + added + tail[end:]
        return [[0, tail.count("<", end), added]] if added else []

    def _settle(self) -> str:
        """Move what can no longer change out of the window, and return its HTML."""
        cut = find_cut(self._window)
        if cut is None:
            return ""
        is_part_of_code = "code" in cut.tags or "code" in self._open_tags
        plain = is_part_of_code or len(cut.head) > _MAX_HIGHLIGHTED_BURST
        html = self._continuation(to_html(cut.head, None if plain else self._highlight))
        kept = 0
        while kept < len(cut.tags) and html.endswith(closing := f"</{cut.tags[kept]}>"):
            html = html.removesuffix(closing)
            kept += 1
        self._window, self._open_tags = cut.rest, cut.tags[:kept]
        return html

    def _continuation(self, html: str) -> str:
        """The window's HTML as it follows the settled HTML: open elements go on where they can, and else close."""
        position = 0
        for depth, tag in enumerate(self._open_tags):
            opening = _OPENING.match(html, position)
            if opening is None or opening[1] != tag:
                return "".join(f"</{tag}>" for tag in reversed(self._open_tags[depth:])) + html[position:]
            position = opening.end()
        return html[position:]
