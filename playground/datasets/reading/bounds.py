"""The limits, applied while a file is read so that it is refused at the first row past one."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading.table import Record, UnreadableError

# Titles and a header come on top of the rows.
LEADING_ROWS = 100
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def gather(records: Iterable[Record]) -> list[Record]:
    """The records that are not empty."""
    kept: list[Record] = []
    empty = characters = 0
    for record in records:
        text = "".join(record.cells)
        if not text or text.isspace():
            empty += 1
            if empty > limits.DATASET_EMPTY_ROWS:
                raise UnreadableError(
                    _("This file has more than %(limit)s empty rows. Copy the filled ones to a new file.")
                    % {"limit": f"{limits.DATASET_EMPTY_ROWS:,}"}
                )
            continue
        if len(record.cells) > limits.DATASET_COLUMNS:
            check_width(record.line, filled_width(record.cells))
            del record.cells[limits.DATASET_COLUMNS :]
        if len(text) > limits.CELL_CHARACTERS and max(map(len, record.cells)) > limits.CELL_CHARACTERS:
            raise long_cell(record.line)
        check_storable(record.line, text)
        characters += len(text)
        if characters > limits.DATASET_UNPACKED_BYTES:
            raise too_large_unpacked()
        kept.append(record)
        check_row_count(len(kept) - LEADING_ROWS)
    return kept


def filled_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def check_row_count(count: int) -> None:
    if count > limits.DATASET_ROWS:
        raise UnreadableError(
            _("This file has more than %(limit)s rows. Split it into several datasets.")
            % {"limit": f"{limits.DATASET_ROWS:,}"}
        )


def check_width(line: int, width: int) -> None:
    if width > limits.DATASET_COLUMNS:
        raise UnreadableError(
            _("Line %(line)s has more than %(limit)s columns. Remove those that you do not need.")
            % {"line": line, "limit": limits.DATASET_COLUMNS}
        )


def check_storable(line: int, text: str) -> None:
    if found := _UNSTORABLE.search(text):
        raise UnreadableError(
            _("Line %(line)s holds U+%(code)04X, which is not text. Remove it, or choose another encoding.")
            % {"line": line, "code": ord(found[0])}
        )


def long_cell(line: int) -> UnreadableError:
    return UnreadableError(
        _("A cell on line %(line)s is longer than %(limit)s characters. Shorten it, or look for an unclosed quote.")
        % {"line": line, "limit": f"{limits.CELL_CHARACTERS:,}"}
    )


def too_large_unpacked() -> UnreadableError:
    return UnreadableError(
        _("This workbook unpacks to more than %(limit)s MB. Save the sheet that you need as CSV.")
        % {"limit": limits.DATASET_UNPACKED_BYTES // limits.MEGABYTE}
    )
