"""Files for the dataset reader, and reading them."""

import io
import zipfile

import openpyxl

from playground.datasets.reading.files import read_table
from playground.datasets.reading.table import Choices, Findings


def read(data, **choices):
    """The column names, then the rows."""
    table = read_table(data.encode() if isinstance(data, str) else data, Choices(**choices), Findings())
    return [table.columns, *table.rows]


def workbook(**sheets):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(row, column, value).number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_sheet_xml(rows):
    """A workbook whose sheet claims the largest size, and holds these rows."""
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData></worksheet>'
    )
    return zipped(parts)
