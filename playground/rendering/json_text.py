"""JSON, indented and coloured token by token, so that what was written is what is shown."""

import json
import re

from .characters import escape, page_text
from .code import CODE_BLOCK_END, code_block_start
from .growing import GrowingHtml
from .patches import TextOp

# Indenting without limit would make the output grow with the square of the depth.
_MAX_INDENT_LEVELS = 24
_LINE_STARTS = ["\n" + "  " * level for level in range(_MAX_INDENT_LEVELS + 1)]
_KEY, _STRING, _LITERAL = "b", "u", "var"

_STRING_BODY = r'(?:[^"\\]++|\\.)*+'
_TOKEN = re.compile(rf'([ \t\n]*+)(?:([][{{}},:])|("{_STRING_BODY})("?)|([^][{{}},:" \t\n]++)|\Z)', re.DOTALL)
_STRING_REST = re.compile(rf'({_STRING_BODY})("?)', re.DOTALL)
_HIGH_SURROGATE = r"\\u[dD][89abAB][0-9a-fA-F]{2}"
_ESCAPE = re.compile(rf"({_HIGH_SURROGATE}\\u[dD][c-fC-F][0-9a-fA-F]{{2}}|\\u[0-9a-fA-F]{{4}})|\\.", re.DOTALL)
_UNFINISHED_ESCAPE = re.compile(rf"((?:{_HIGH_SURROGATE})?(?:\\(?:u[0-9a-fA-F]{{0,3}})?)?\Z)|\\.", re.DOTALL)


def render_json(text: str) -> str:
    """A code block of indented JSON. Unfinished and invalid JSON, and any other text, is shown whole."""
    formatter = _Formatter()
    return code_block_start("json") + formatter.feed(page_text(text)) + formatter.ending() + CODE_BLOCK_END


class GrowingJson(GrowingHtml):
    def __init__(self) -> None:
        super().__init__()
        self._formatter = _Formatter()

    def _grow(self, text: str) -> list[TextOp]:
        start = "" if self._settled else code_block_start("json")
        return self._show(start + self._formatter.feed(text), self._formatter.ending() + CODE_BLOCK_END)

    def _render_whole(self, text: str) -> str:
        return render_json(text)


class _Formatter:
    """Writes the same HTML however its input is cut up."""

    def __init__(self) -> None:
        self._brackets: list[str] = []
        self._previous = ""  # The last punctuation mark, or "value".
        self._open_tag = ""
        self._spaced = False
        self._verbatim = False
        self._unfinished_escape = ""

    def feed(self, text: str) -> str:
        text, self._unfinished_escape = self._unfinished_escape + text, ""
        html: list[str] = []
        position = 0
        if self._open_tag in (_KEY, _STRING) and (rest := _STRING_REST.match(text)):
            position = self._write_string(html, text, rest.end(), rest[1], rest[2])
        while position < len(text) and not self._verbatim and (token := _TOKEN.match(text, position)):
            space, mark, string, quote, word = token.groups()
            if self._open_tag and (space or not word):
                html.append(f"</{self._open_tag}>")
                self._open_tag = ""
            self._spaced = self._spaced or bool(space)
            if not self._brackets and (string or word or mark not in (None, "{", "[")):
                self._verbatim = True
                position += len(space)
                break
            position = token.end()
            if mark:
                self._write_mark(html, mark)
            elif string:
                is_key = self._brackets[-1] == "{" and self._previous in ("{", ",")
                self._start_value(html, _KEY if is_key else _STRING)
                position = self._write_string(html, text, position, string, quote)
            elif word:
                if not self._open_tag:
                    self._start_value(html, _LITERAL)
                html.append(escape(word))
        if self._verbatim:
            html.append(escape(text[position:]))
        return "".join(html)

    def ending(self) -> str:
        """What completes the HTML if no more text comes."""
        return f"{self._unfinished_escape}</{self._open_tag}>" if self._open_tag else ""

    def _gap(self) -> str:
        spaced, self._spaced = self._spaced, False
        if self._previous in ("{", "[", ","):
            return self._line_start()
        return " " if self._previous == ":" or (spaced and self._previous) else ""

    def _line_start(self) -> str:
        return _LINE_STARTS[min(len(self._brackets), _MAX_INDENT_LEVELS)]

    def _start_value(self, html: list[str], tag: str) -> None:
        html.append(f"{self._gap()}<{tag}>")
        self._open_tag, self._previous = tag, "value"

    def _write_mark(self, html: list[str], mark: str) -> None:
        if mark in "{[":
            html.append(self._gap())
            self._brackets.append(mark)
        elif mark in "}]":
            if self._brackets.pop() != self._previous:
                html.append(self._line_start())
            self._verbatim = not self._brackets
        html.append(mark)
        self._previous, self._spaced = mark, False

    def _write_string(self, html: list[str], text: str, end: int, body: str, quote: str) -> int:
        """Write a string, or as much of it as has come. Returns where to read on."""
        if quote:
            html.append(f'{_readable(body)}"</{self._open_tag}>')
            self._open_tag = ""
            return end
        body += text[end:]
        self._unfinished_escape = next((match[1] for match in _UNFINISHED_ESCAPE.finditer(body) if match[1]), "")
        html.append(_readable(body.removesuffix(self._unfinished_escape)))
        return len(text)


def _readable(string: str) -> str:
    return escape(_ESCAPE.sub(_visible_character, string) if "\\u" in string else string)


def _visible_character(match: re.Match[str]) -> str:
    character: str = json.loads(f'"{match[1]}"') if match[1] else ""
    return character if not character.isascii() and character.isprintable() else match[0]
