"""Markdown that streams. Only a short window at its end is parsed again."""

import re
from functools import cache

from .characters import escape
from .code import CODE_BLOCK_END, highlight
from .cuts import MAX_CODE_CHARS, MAX_PARAGRAPH_CHARS, find_cut
from .growing import GrowingHtml
from .markdown import to_html
from .patches import TextOp, content_end

# A cut costs a second parse, so a short window is left whole.
_WINDOW_CHARS = 240
# Flushes run on the event loop. Code in a bigger burst waits for the finish.
_MAX_HIGHLIGHTED_BURST = 2 * MAX_CODE_CHARS

_PLAIN_WORDS = re.compile(r"""[^\x00-\x1f#$&*<>@\[\\\]_`|~)\ufdd0-\ufdd5]*""")
_ENDS_IN_WORDS = re.compile(r"""[^\W\d_][\w,.;:!?'"%，。、；：！？-]{0,20} *\Z""")
_OPENING_FENCE = re.compile(r"((?:[-+*] |\d+[.)] | )*+)`{3,}+[^`\n]*+(?=\n)")
_TEXT_BLOCK_ENDS = ("</p>", "</li>", "</h")
# An opening tag, with the heading that a reopened table or code block repeats.
_OPENING = re.compile(r'<(\w+)[^>]*>(?:<thead>.*?</thead>|<div class="code-head">.*?</div>)?')


class GrowingMarkdown(GrowingHtml):
    def __init__(self, *, highlights_early: bool = True) -> None:
        """Colouring is a third of the work. Without `highlights_early` it waits for the finish."""
        super().__init__()
        self._highlights_early = highlights_early
        self._window = ""
        self._open_tags: tuple[str, ...] = ()  # The elements that the settled HTML leaves open.
        self._highlight = cache(highlight)  # The finish meets the same code again.

    def _grow(self, text: str) -> list[TextOp]:
        if (ops := self._extend_without_parsing(text)) is not None:
            self._window += text
            return ops
        self._window += text
        settled = self._settle() if len(self._window) > _WINDOW_CHARS or "```" in self._window else ""
        return self._show(settled, self._continuation(to_html(self._window, None)))

    def _render_whole(self, text: str) -> str:
        return to_html(text, self._highlight)

    def _extend_without_parsing(self, text: str) -> list[TextOp] | None:
        """Add lines to open code or words to open prose. The next parse corrects a wrong guess."""
        fence = _OPENING_FENCE.match(self._window)
        if len(self._window) > (MAX_CODE_CHARS if fence else MAX_PARAGRAPH_CHARS):
            return None
        found = self._more_code(text, fence) if fence else self._more_words(text)
        if found is None:
            return None
        end, added = found[0], escape(found[1])
        depth = self._tail.count("<", end)
        self._tail = self._tail[:end] + added + self._tail[end:]
        return [[0, depth, added]] if added else []

    def _more_code(self, text: str, fence: re.Match[str]) -> tuple[int, str] | None:
        """Where in the tail the code ends, and what `text` adds to it."""
        end = self._tail.rfind(CODE_BLOCK_END)
        code = self._window[fence.end() :]
        if end < 0 or "```" in code + text or not code.strip():
            return None
        last_lines = code[code.rstrip().rfind("\n") :]
        indent = len(fence[1])
        if indent and re.search(rf"\n {{0,{indent - 1}}}[^ \n]", last_lines + text):
            return None
        before, after = (
            re.sub(rf"\n {{1,{indent}}}", "\n", lines) if indent else lines for lines in (last_lines, last_lines + text)
        )
        return end, after.rstrip("\n")[len(before.rstrip("\n")) :]

    def _more_words(self, text: str) -> tuple[int, str] | None:
        """Where in the tail the prose ends, and what `text` adds to it."""
        if not _PLAIN_WORDS.fullmatch(text) or "://" in text or not _ENDS_IN_WORDS.search(self._window[-8:]):
            return None
        end, shown = content_end(self._tail), self._window.rstrip(" ")
        if not self._tail.startswith(_TEXT_BLOCK_ENDS, end) or self._tail[end - 1] != shown[-1]:
            return None
        return end, (self._window[len(shown) :] + text).rstrip(" ")

    def _settle(self) -> str:
        """Move what can no longer change out of the window, and return its HTML."""
        cut = find_cut(self._window)
        if cut is None:
            return ""
        is_part_of_code = "code" in cut.tags or "code" in self._open_tags
        plain = not self._highlights_early or is_part_of_code or len(cut.head) > _MAX_HIGHLIGHTED_BURST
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
