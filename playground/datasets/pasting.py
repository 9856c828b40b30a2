"""A block of cells as Excel, Numbers and Google Sheets put it on the clipboard."""

import re
from itertools import count, islice

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.cell_files import file_ids, release
from playground.datasets.columns import add_columns
from playground.datasets.models import Cell, Dataset
from playground.datasets.rows import check_length, rows_from, save_rows

# They quote only a cell with a tab or a line break. A CSV reader would strip the quotes of `"Hi," she said` too.
_CELL = re.compile(r'(?:"((?:[^"\t\r\n]|"")*+[\t\r\n](?:[^"]|"")*+)"|([^\t\r\n]*+))(\t|\r\n?|\n|\Z)')


def read_block(text: str) -> list[list[str]]:
    block: list[list[str]] = [[]]
    for number, found in enumerate(_CELL.finditer(text)):
        quoted, plain, ending = found.groups()
        if not found[0] and not block[-1] and number:
            return block[:-1]
        if number == limits.PASTED_CELLS:
            message = _("At most %(limit)s cells can be pasted at once. Upload the table as a file.")
            raise ValidationError(message % {"limit": f"{limits.PASTED_CELLS:,}"})
        block[-1].append(plain if quoted is None else quoted.replace('""', '"'))
        if not ending:
            break
        if ending != "\t":
            block.append([])
    return block


def paste(dataset: Dataset, row_id: int, column: int, block: list[list[str]]) -> int:
    """Adds the rows and columns that the block needs. Returns how many filled cells it has replaced."""
    missing = column + max(map(len, block)) - len(dataset.columns)
    if missing > 0:
        names = (_("column %(number)d") % {"number": number} for number in count(len(dataset.columns) + 1))
        add_columns(dataset, list(islice((name for name in names if name not in dataset.columns), missing)))
    rows = rows_from(dataset, row_id, len(block))
    replaced: list[Cell] = []
    for row, values in zip(rows, block, strict=True):
        for index, value in enumerate(values, column):
            check_length(value)
            if row.cells[index] not in ("", value):
                replaced.append(row.cells[index])
            row.cells[index] = value
    release(file_ids(replaced))
    save_rows(rows)
    dataset.save(update_fields=["changed_at"])
    return len(replaced)
