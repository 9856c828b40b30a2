"""An .xlsx workbook. Importing this module loads openpyxl."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from playground.core import limits
from playground.datasets.reading import bounds
from playground.datasets.reading.formats import damaged_workbook
from playground.datasets.reading.number_formats import shown
from playground.datasets.reading.table import Choices, Findings, Record, UnreadableError

# Chinese, Japanese and Korean Excel's built-in date and time formats, which openpyxl takes for numbers.
_EAST_ASIAN_FORMATS = {
    **dict.fromkeys([*range(27, 32), 36, *range(50, 55), 57, 58], "yyyy-mm-dd"),
    **dict.fromkeys([32, 34, 55], "h:mm"),
    **dict.fromkeys([33, 35, 56], "h:mm:ss"),
}

# They are about styles and extensions, none of which is read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


class _SheetParser(WorkSheetParser):
    """Gives only the cells that the file holds, where openpyxl's worksheets pad to whatever size a sheet claims."""

    cell_count = 0

    def parse_cell(self, element: Any) -> Any:
        self.cell_count += 1
        if self.cell_count > limits.DATASET_SHEET_CELLS:
            raise UnreadableError(
                _("This sheet has more than %(limit)s filled or formatted cells. Save it as CSV.")
                % {"limit": f"{limits.DATASET_SHEET_CELLS:,}"}
            )
        cell: Any = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            raise UnreadableError(
                _("A formula in row %(row)s has no saved result. Open the workbook in a spreadsheet and save it again.")
                % {"row": cell["row"]}
            )
        return cell


def read_workbook(data: bytes, choices: Choices, found: Findings) -> list[Record]:
    try:
        return _read(data, choices, found)
    except UnreadableError:
        raise
    except Exception as error:
        # openpyxl has no error of its own: a broken part raises whatever its zip, XML or value code does.
        raise damaged_workbook() from error


def _read(data: bytes, choices: Choices, found: Findings) -> list[Record]:
    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with reader.archive:
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        sheets = [(sheet, link.target) for sheet, link in reader.parser.find_sheets() if "chartsheet" not in link.Type]
        found.sheets = [sheet.name for sheet, _part in sheets]
        visible = [index for index, (sheet, _part) in enumerate(sheets) if sheet.state == "visible"]
        chosen = [index for index in range(len(sheets)) if index == choices.sheet]
        for index in chosen or visible:
            found.sheet = index
            if records := bounds.gather(_records(reader, sheets[index][1], found)):
                if len(visible) > 1:
                    found.notes.append(_("Only the sheet “%(name)s” is read.") % {"name": found.sheets[index]})
                return records
    return []


def _records(reader: Any, part: str, found: Findings) -> Iterator[Record]:
    book = reader.wb
    formats = [_format_of(book, style.numFmtId) for style in book._cell_styles]
    dates = {index for index, style in enumerate(book._cell_styles) if style.numFmtId in _EAST_ASIAN_FORMATS}
    with reader.archive.open(part) as source:
        parser = _SheetParser(
            source, reader.shared_strings, True, book.epoch, dates | set(book._date_formats), book._timedelta_formats
        )
        for number, cells in parser.parse():
            texts = {cell["column"]: text for cell in cells if (text := _text(cell, formats))}
            width = max(texts, default=0)
            bounds.check_width(number, width)
            yield Record(number, [texts.get(column, "") for column in range(1, width + 1)])
    if any(row.get("hidden") in ("1", "true") for row in parser.row_dimensions.values()):
        found.notes.append(_("Rows that are hidden or filtered out in the sheet are read too."))
    if parser.merged_cells:
        found.notes.append(_("A merged cell's value is in its first row and column only."))


def _format_of(book: Any, number: int) -> str:
    if number >= BUILTIN_FORMATS_MAX_SIZE:
        return str(book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])
    return _EAST_ASIAN_FORMATS.get(number) or BUILTIN_FORMATS.get(number, "General")


def _text(cell: dict[str, Any], formats: list[str]) -> str:
    value, style = cell["value"], cell["style_id"] or 0
    if value is None:
        return ""
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n")
    return shown(value, formats[style] if style < len(formats) else "General")
