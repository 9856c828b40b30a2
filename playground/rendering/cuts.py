"""Where unfinished Markdown can be cut, so that what comes before need not be parsed again.

This reads block structure only roughly. A wrong cut shows as odd formatting until the whole text is rendered.
"""

import re
from typing import NamedTuple

from .shielding import DELIMITER_ROW, INERT

# Inside a block, a cut waits for a place where no span is open, but only so long.
_PARAGRAPH_CHARS = 300
MAX_PARAGRAPH_CHARS = 1_200
# Code that is still whole when its fence closes is highlighted there and then.
MAX_CODE_CHARS = 4_000
_MAX_CODE_LINE_CHARS = 200
_MAX_CONTAINERS = 16
_MAX_TABLE_HEAD_CHARS = 1_000
_UNDECIDED_LINE = re.compile(r"[-+*>#=_|:`~$\\\d.) \t]{0,80}")

_MARKER = re.compile(r" {0,3}(?:> ?|(?:[-+*]|\d{1,9}[.)]) {1,4}(?! ))")
_QUOTE = re.compile(r" {0,3}> ?")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_ONE_LINE_BLOCK = re.compile(r"#{1,6} |([-*_])(?: *\1){2,} *$")
_DELIMITER_ROW = re.compile(rf" *{DELIMITER_ROW}")
_CLOSED_SPAN = re.compile(r"`[^`]*`|\\[^][()]|\$(?=\d[\d.,]*[ A-Za-z])|(?<!\S)\*(?!\S)|\w_\w")
_CODE_TAGS = ("div", "pre", "code")
_TABLE_TAGS = ("div", "table", "tbody")


class Cut(NamedTuple):
    head: str
    rest: str  # Begins with enough Markdown to reopen the blocks that were cut through.
    tags: tuple[str, ...]  # The elements that head and rest share, outermost first.


def find_cut(source: str) -> Cut | None:
    """The last good place to cut: before a block, an item or a row, or else inside a long block."""
    reader = _BlockReader()
    *lines, last = source.split("\n")
    if not _UNDECIDED_LINE.fullmatch(last):
        lines.append(last)
    position = 0
    for line in lines:
        reader.read(line, position)
        position += len(line) + 1
    start, end, reopening, tags = reader.last_start
    inner = _cut_inside(source, end, reader)
    if inner or not start:
        return inner
    return Cut(source[:start], reopening + source[end:], tags)


def _cut_inside(source: str, start: int, reader: "_BlockReader") -> Cut | None:
    length = len(source) - start
    markers, tags = "".join(reader.containers), _container_tags(reader.containers)
    if reader.leaf == "code":
        if length <= MAX_CODE_CHARS:
            return None
        # Before the last line break, unless that is far back: the line after it may be the closing fence.
        position = len(source[: max(source.rfind("\n"), 0)].rstrip(" \n>"))
        if position < len(source) - _MAX_CODE_LINE_CHARS:
            position = len(source)
        reopening = f"{markers}{reader.fence}\n{_indent(reader.containers)}{INERT}"
        return Cut(source[:position], reopening + source[position:], tags + _CODE_TAGS)
    # After a finished block, the next one will soon offer a better cut.
    if length <= (_PARAGRAPH_CHARS if reader.leaf else MAX_CODE_CHARS + _MAX_CODE_LINE_CHARS):
        return None
    position = _between_spans(source, start) if reader.leaf == "text" else 0
    if not position and length > MAX_PARAGRAPH_CHARS:
        position = len(source)
    return Cut(source[:position], markers + INERT + source[position:], (*tags, "p")) if position else None


def _between_spans(source: str, start: int) -> int:
    """A place near the end that seems to be outside emphasis, code, links and maths, or 0."""
    last_line = source.rfind("\n") + 1
    # A line with a pipe may turn out to be the head of a table.
    end = source.find("|", source.rfind("\n", 0, max(last_line - 1, 0)) + 1)
    end = source.rfind("\n", 0, end) + 1 if end >= 0 else len(source)
    for _ in range(4):
        gap = max(source.rfind(" ", start, end), source.rfind("\n", start, end), source.rfind("。", start, end))
        if gap < end - 100:
            gap = end - 20
        end = len(source[: max(gap, 0)].rstrip(" \n>"))
        if end < start + _PARAGRAPH_CHARS // 2:
            return 0
        text = _CLOSED_SPAN.sub("", source[start:end])
        unpaired = any(text.count(mark) % 2 for mark in ("**", "*", "_", "`", "~~", "$", "$$"))
        if not unpaired and text.count("[") <= text.count("]") and text.count("(") <= text.count(")"):
            return end
    return 0


def _indent(containers: list[str]) -> str:
    return "".join(marker if ">" in marker else " " * len(marker) for marker in containers)


def _container_tags(containers: list[str]) -> tuple[str, ...]:
    tags: tuple[str, ...] = ()
    for marker in containers:
        tags += ("blockquote",) if ">" in marker else ("ol" if marker.lstrip()[0].isdigit() else "ul", "li")
    return tags


class _BlockReader:
    """Follows, line by line, which quotations and list items are open and what the innermost one holds."""

    def __init__(self) -> None:
        self.containers: list[str] = []  # Their markers, such as "> " and "1. ".
        self.leaf = ""  # "text", "code", "maths", "table", or "" between blocks.
        self.fence = ""
        self._table_head = ""
        self._last_start: tuple[int, int, list[str], list[str], str] = (0, 0, [], [], "")

    @property
    def last_start(self) -> tuple[int, int, str, tuple[str, ...]]:
        """For the last line that began something: its start, its content's start, its reopening and its tags."""
        start, end, containers, opened, table_head = self._last_start
        markers, tags = "".join(containers), _container_tags(containers)
        if table_head:
            indent = _indent(containers)
            header = table_head.replace("-", "x")
            return start, end, f"{markers}{header}\n{indent}{table_head}\n{indent}", tags + _TABLE_TAGS
        # A new item joins the list before it.
        return start, end, markers, tags + (_container_tags(opened[:1])[:-1])

    def read(self, line: str, position: int) -> None:
        depth, column = self._continued_containers(line)
        continued = depth == len(self.containers)
        content = line[column:].strip()
        if continued and self.leaf == "code":
            if content.startswith(self.fence) and not content.strip(self.fence[0]):
                self.leaf = ""
        elif not content:
            del self.containers[depth:]
            self.leaf = ""
        elif continued and self.leaf == "maths":
            self.leaf = "text" if "$$" in content or "\\]" in content else "maths"
        elif continued and self.leaf == "text" and "|" in content and _DELIMITER_ROW.match(content):
            self.leaf = "table"
            self._table_head = f"|{content.strip('|')}|" if len(content) < _MAX_TABLE_HEAD_CHARS else ""
        else:
            self._read_content(line, position, depth, column)

    def _continued_containers(self, line: str) -> tuple[int, int]:
        column = 0
        for depth, marker in enumerate(self.containers):
            if ">" in marker:
                if not (quote := _QUOTE.match(line, column)):
                    return depth, column
                column = quote.end()
            elif line[column : column + len(marker)].strip():
                return depth, column
            else:
                column += len(marker)
        return len(self.containers), column

    def _read_content(self, line: str, position: int, depth: int, column: int) -> None:
        opened: list[str] = []
        end = column
        one_line = _ONE_LINE_BLOCK.match(line, end)
        while not one_line and depth + len(opened) < _MAX_CONTAINERS and (marker := _MARKER.match(line, end)):
            opened.append(marker[0])
            end = marker.end()
        fence = _FENCE.match(line, end)
        plain = not (opened or fence or one_line)
        containers = self.containers[:depth]
        if plain and self.leaf == "table" and depth == len(self.containers):
            if self._table_head:
                self._last_start = (position, position + column, containers, [], self._table_head)
            return
        if not (plain and self.leaf == "text"):
            self.containers = containers + opened
            # Cut off from its item, a second paragraph would run on from the first. Dashes may underline a heading.
            in_item = plain and depth and ">" not in containers[-1]
            if not in_item and not (one_line and one_line[1] and self.leaf == "text"):
                self._last_start = (position, position + column, containers, opened, "")
        if fence:
            self.leaf, self.fence = "code", fence[1]
        elif line.count("$$") == 1 or line.count("\\[") > line.count("\\]"):
            self.leaf = "maths"
        else:
            self.leaf = "" if one_line else "text"
