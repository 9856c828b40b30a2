"""Tables as an xlsx file, in which text stays text and none is lost."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

CELL_UNITS = 32_767
"""The most that Excel keeps in a cell. It counts in UTF-16, where an emoji takes two."""
_COLUMN_WIDTH = 22

Table = Iterable[Sequence[object]]


def as_xlsx(tables: Mapping[str, Table]) -> bytes:
    """The first row of each table is its header. What a cell cannot hold goes on in a sheet of its own."""
    from xlsxwriter import Workbook
    from xlsxwriter.utility import xl_rowcol_to_cell

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})

        def add_sheet(name: str, table: Table) -> list[Sequence[object]]:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
            rests: list[Sequence[object]] = []
            for row, values in enumerate(table):
                if not row:
                    sheet.set_column(0, len(values) - 1, _COLUMN_WIDTH)
                for column, value in enumerate(values):
                    if isinstance(value, str) and value:
                        first, *rest = _pieces(value)
                        _write_text(sheet, row, column, first)
                        rests += [(name, xl_rowcol_to_cell(row, column), *part) for part in enumerate(rest, 2)]
                    elif value not in (None, ""):
                        sheet.write_number(row, column, value)
            return rests

        if rests := [rest for name, table in tables.items() for rest in add_sheet(name, table)]:
            add_sheet(_("Continued"), [(_("Sheet"), _("Cell"), _("Part"), _("Text")), *rests])
    return file.getvalue()


def _pieces(text: str) -> Iterator[str]:
    units, start = text.encode("utf-16-be", errors="replace"), 0
    while start < len(units):
        end = start + 2 * CELL_UNITS
        if end < len(units) and 0xDC <= units[end] <= 0xDF:
            end -= 2  # The two halves of a character stay together.
        yield units[start:end].decode("utf-16-be")
        start = end


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if not (text.startswith("<r>") and text.endswith("</r>")):
        sheet.write_string(row, column, text)
    else:
        # The library takes such a string for its own markup, and would copy it into the sheet unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
