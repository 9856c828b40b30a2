"""Values as source code, laid out as a formatter would."""

import json
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from playground.snippets.languages.call import File, Variable

WIDTH = 88
# JSON may hold these raw, but they are invisible, end a line in some editors, reorder text or cannot be saved.
_UNSEEN = re.compile("[\x7f-\x9f\xad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Code:
    """An expression, written as it is."""

    source: str


@dataclass(frozen=True)
class Construction:
    """A call with keyword arguments."""

    function: str
    arguments: dict[str, Any]


def quoted(text: str) -> str:
    """A string that JSON, Python and JavaScript all read alike."""
    return _UNSEEN.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def block(*lines: object) -> str:
    """Lines of code. Whatever is not text, or is empty, is left out, so that a line can be `condition and "code"`."""
    return "\n".join(line for line in lines if line and isinstance(line, str))


def script(*paragraphs: object) -> str:
    return "\n\n".join(filter(None, map(block, paragraphs))) + "\n"


def under(heading: str, *lines: object, unit: str = "    ") -> str:
    return f"{heading}\n{textwrap.indent(block(*lines), unit)}"


@dataclass(frozen=True)
class Syntax:
    unit: str
    scalar: Callable[[Any], str]
    outside: Callable[[File | Variable], str]
    """How a value is read from outside the script."""
    key: Callable[[str], str] = quoted
    padding: str = ""
    last_comma: str = ","
    joiner: str | None = None
    """What joins the lines of a long string, if the language can."""

    def write(self, value: Any, before: str = "", after: str = "", margin: str = "") -> str:
        line = self._one_line(value, WIDTH - len(margin + before + after))
        if line is not None:
            return f"{margin}{before}{line}{after}"
        inner = margin + self.unit
        if isinstance(value, str) and self.joiner is not None and "\n" in value[:-1]:
            pieces = (inner + quoted(piece) for piece in re.findall(r"[^\n]*\n|[^\n]+", value))
            return f"{margin}{before}(\n" + f"{self.joiner}\n".join(pieces) + f"\n{margin}){after}"
        opening, entries, closing = self._parts(value)
        if not entries:
            return f"{margin}{before}{opening}{closing}{after}"
        lines = ",\n".join(self.write(item, label, margin=inner) for label, item in entries)
        return f"{margin}{before}{opening}\n{lines}{self.last_comma}\n{margin}{closing}{after}"

    def _one_line(self, value: Any, room: int) -> str | None:
        if room < 0 or (isinstance(value, str | list | dict) and len(value) > room):
            return None
        opening, entries, closing = self._parts(value)
        padding = self.padding if entries and isinstance(value, dict) else ""
        line = opening + padding
        for position, (label, item) in enumerate(entries):
            line += f", {label}" if position else label
            if (written := self._one_line(item, room - len(line))) is None:
                return None
            line += written
        line += padding + closing
        return line if len(line) < room else None

    def _parts(self, value: Any) -> tuple[str, list[tuple[str, Any]], str]:
        match value:
            case dict():
                return "{", [(f"{self.key(name)}: ", item) for name, item in value.items()], "}"
            case list():
                return "[", [("", item) for item in value], "]"
            case Construction(function, arguments):
                return f"{function}(", [(f"{name}=", item) for name, item in arguments.items()], ")"
            case Code(source):
                return source, [], ""
            case File() | Variable():
                return self.outside(value), [], ""
        return self.scalar(value), [], ""


def json_scalar(value: Any) -> str:
    return quoted(value) if isinstance(value, str) else json.dumps(value)
