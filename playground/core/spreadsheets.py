"""Tables for spreadsheet programs, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel takes UTF-8 for the local encoding."""
    text = io.StringIO()
    # Quoted, or a program that splits at semicolons would find a formula inside a cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
