"""JSONL, and a JSON array. Numbers keep their spelling."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading import bounds
from playground.datasets.reading.layout import lay_out
from playground.datasets.reading.names import column_names
from playground.datasets.reading.table import Choices, Findings, Record, Table, UnreadableError

# Narrower than JSON, as a CSV header may start with "{{name}}" or "[id]".
JSON_START = re.compile(r"""\s*((#|//).*\n\s*)*(\{\s*(["'}]|\w+\s*:)|\[\s*[\[{"\]])""")
_BETWEEN = re.compile(r"([\s,\ufeff]+|(#|//).*)*+")
_WRAPPED = re.compile(r'\s*\{\s*"(data|rows|items|records|examples)"\s*:\s*\[(?=\s*\{)')
_WRAPPED_END = re.compile(r"\]\s*\}\s*\Z")


class _Number(str):
    """As the file spells it."""


class _Object(list[tuple[str, Any]]):
    """Every member, even one whose name is used twice."""


_DECODER = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_Object, strict=False
)


class _RowDecoder:
    """Shows the decoder little more than one row's worth of the text, as nothing can interrupt it."""

    _SPARE = 100_000

    def __init__(self, text: str) -> None:
        self._text, self._window, self._offset = text, "", 0

    def decode(self, start: int, line: int) -> tuple[Any, int]:
        """The value that starts there, and where it ends."""
        most = limits.DATASET_JSON_ROW_CHARACTERS
        if not self._window or start - self._offset > self._SPARE:
            self._offset, self._window = start, self._text[start : start + most + 2 * self._SPARE]
        try:
            value, end = _DECODER.raw_decode(self._window, start - self._offset)
        except json.JSONDecodeError as error:
            is_cut = self._offset + len(self._window) < len(self._text)
            if not (is_cut and (self._offset + error.pos - start > most or error.msg.startswith("Unterminated"))):
                raise json.JSONDecodeError(error.msg, self._text, self._offset + error.pos) from None
        else:
            if self._offset + end - start <= most:
                return value, self._offset + end
        raise UnreadableError(
            _("The row on line %(line)s is longer than %(limit)s characters. Shorten or split it.")
            % {"line": line, "limit": f"{most:,}"}
        )


def read_json(text: str, choices: Choices, found: Findings) -> Table:
    places: dict[tuple[str, int], int] = {}
    try:
        records = bounds.gather(_records(_values(text, found), places))
    except json.JSONDecodeError as error:
        raise UnreadableError(
            _("Line %(line)s is not valid JSON at character %(column)s (%(reason)s). Correct it and upload again.")
            % {"line": error.lineno, "column": error.colno, "reason": error.msg.removesuffix(" at")}
        ) from None
    except RecursionError:
        raise UnreadableError(_("This JSON is nested too deeply. Flatten its values.")) from None
    if not records:
        raise UnreadableError(_("This file has no rows."))
    if not places:
        # Lists are rows of a sheet, and are numbered like them, since many may share a line.
        return lay_out([Record(number, row.cells) for number, row in enumerate(records, 1)], choices, found)
    bounds.check_row_count(len(records))
    for record in records:
        record.cells.extend([""] * (len(places) - len(record.cells)))
    return Table(column_names([name for name, _use in places], found), records)


def _values(text: str, found: Findings) -> Iterator[tuple[int, Any]]:
    start, end = _span_of_rows(text)
    found.format = "JSON" if start else "JSONL"
    line, counted, decoder = 1, 0, _RowDecoder(text)
    while (start := _skip(text, start)) < end:
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, start = decoder.decode(start, line)
        except json.JSONDecodeError as error:
            # A line that is left open is noticed only on the next one.
            if found.format == "JSONL" and error.lineno > line and text[counted + 1 : counted + 2] != "\n":
                raise json.JSONDecodeError(error.msg, text, text.find("\n", counted)) from None
            raise
        yield line, value


def _span_of_rows(text: str) -> tuple[int, int]:
    """Inside an array's brackets, so that it is read a row at a time; otherwise, the whole text."""
    is_one_value = not re.search(r"[\]}][ \t]*\n\s*[\[{]", text)
    if is_one_value and (wrapped := _WRAPPED.match(text)) and (ending := _WRAPPED_END.search(text)):
        return wrapped.end(), ending.start()
    if is_one_value and text.lstrip().startswith("["):
        if not text.rstrip().endswith("]"):
            raise json.JSONDecodeError("Expecting ']'", text, len(text.rstrip()))
        return text.index("[") + 1, text.rindex("]")
    return 0, len(text)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _records(values: Iterator[tuple[int, Any]], places: dict[tuple[str, int], int]) -> Iterator[Record]:
    first_kind = None
    for line, value in values:
        kind = type(value) if isinstance(value, list) else str
        first_kind = first_kind or kind
        if kind is not first_kind:
            raise UnreadableError(
                _('The row on line %(line)s is of another kind than the first. Write each like {"name": "value"}.')
                % {"line": line}
            )
        if kind is list:
            bounds.check_width(line, len(value))
            yield Record(line, [_cell(item) for item in value])
            continue
        cells: dict[int, str] = {}
        for name, item in value if kind is _Object else [("", value)]:
            use = 0
            while places.setdefault((name, use), len(places)) in cells:
                use += 1
            cells[places[name, use]] = _cell(item)
            bounds.check_width(line, len(places))
            bounds.check_storable(line, name)
        yield Record(line, [cells.get(index, "") for index in range(len(places))])


def _cell(value: Any) -> str:
    return "" if value is None else str(value) if isinstance(value, str) else _as_json(value)


def _as_json(value: Any) -> str:
    if isinstance(value, _Object):
        return "{" + ", ".join(f"{_as_json(name)}: {_as_json(item)}" for name, item in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_as_json(item) for item in value) + "]"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
