"""Finds the table among a file's records: what is a title, what is the header, and which columns count."""

import re
from statistics import median_high

from django.utils.translation import gettext as _

from playground.datasets.reading import bounds
from playground.datasets.reading.names import column_names
from playground.datasets.reading.table import Choices, Findings, Record, Table, UnreadableError

# What a value looks like, and a column's name seldom does.
_NUMBER_OR_DATE = re.compile(r"[-+$€£¥]?\d[\d.,:/ -]*%?")
_SENTENCE = re.compile(r"(?s)(?=.*\s).*[.?!]|.+[\u3002\uff1f\uff01]")
_TOTAL = re.compile(r"\s*((grand |sub)?totals?|sum|summe|gesamt|合计|总计|合計)\W*", re.IGNORECASE)


def is_table(records: list[Record]) -> bool:
    """False if the split is only the punctuation in one column of text."""
    records = [record for record in records if _filled(record)]
    start = next((index for index, record in enumerate(records) if len(record.cells) > 1), None)
    if start is None:
        return False
    header, *below = records[start:]
    if start == 0:
        return not (_is_prose(header) and _SENTENCE.fullmatch(header.cells[-1][-200:]))
    if not below or _is_ragged(header, below):
        return False
    is_set_apart = header.line - records[start - 1].line > below[0].line - header.line
    return is_set_apart or not (_is_prose(header) or _looks_like_values(header, below))


def lay_out(records: list[Record], choices: Choices, found: Findings) -> Table:
    header, body = _divide(records, choices, found)
    if not body:
        raise UnreadableError(
            _("There are no rows below line %(line)s. If that line is a row and not a header, set the header row to 0.")
            % {"line": header.line if header else found.skip}
        )
    bounds.check_row_count(len(body))
    if header and found.delimiter:
        _check_against(header, body, found)
    titles = header.cells if header else []
    width = max(bounds.filled_width(titles), *(bounds.filled_width(record.cells) for record in body))
    for cells in (titles, *(record.cells for record in body)):
        cells[width:] = []
        cells += [""] * (width - len(cells))
    used = [index for index in range(width) if titles[index].strip() or any(row.cells[index].strip() for row in body)]
    if len(used) < width:
        body = [Record(line, [cells[index] for index in used]) for line, cells in body]
    if _TOTAL.fullmatch(body[-1].cells[0]):
        found.notes.append(
            _("Line %(line)s looks like a total. It is saved as a row, which you can delete.") % {"line": body[-1].line}
        )
    return Table(column_names([titles[index] for index in used], found), body)


def _divide(records: list[Record], choices: Choices, found: Findings) -> tuple[Record | None, list[Record]]:
    if choices.header:
        start = next((index for index, record in enumerate(records) if record.line == choices.header), None)
        if start is None:
            raise UnreadableError(
                _("Line %(line)s is empty, or no row starts on it. Choose another header row.")
                % {"line": choices.header}
            )
    elif choices.skip is not None:
        start = sum(record.line <= choices.skip for record in records)
        if start == len(records):
            raise UnreadableError(_("No rows are left. Skip fewer lines."))
    else:
        start = _title_count(records[: bounds.LEADING_ROWS])
    first, below = records[start], records[start + 1 :]
    if start:
        found.notes.append(
            _("What is above line %(line)s is left out, starting with “%(text)s”.")
            % {"line": first.line, "text": " ".join(records[0].cells).strip()[:80]}
        )
    found.skip = max(first.line - 1, choices.skip or 0)
    if choices.header == 0 or (choices.header is None and _looks_like_values(first, below[: bounds.LEADING_ROWS])):
        found.header = 0
        if choices.header is None:
            found.notes.append(
                _("Line %(line)s looks like values, so the columns are numbered. If it names them, set the header row.")
                % {"line": first.line}
            )
        return None, [first, *below]
    found.header = first.line
    return first, [record for record in below if record.line > found.skip]


def _title_count(records: list[Record]) -> int:
    """Titles fill a cell or two at the left of a table that is clearly wider."""
    usual = median_high(_filled(record) for record in records)
    widest = max(_filled(record) for record in records)
    left = min(_indent(record) for record in records)
    for index, record in enumerate(records[:-1]):
        following = records[index + 1]
        is_short = _filled(record) == 1 or (_filled(record) == 2 and usual > 3)
        is_set_apart = following.line > record.line + 1 and _filled(record) < _filled(following)
        # A table whose first column is an unnamed index starts with a blank.
        lacks_a_corner = _indent(record) == left + 1 and _filled(record) == widest - 1
        is_title = _filled(record) < widest and (is_short or is_set_apart) and not lacks_a_corner
        if not is_title:
            return index if _filled(record) > 1 and not _are_values_under(records, index) else 0
    return 0


def _are_values_under(records: list[Record], index: int) -> bool:
    """Whether the short row just above is a header with blanks, and no title."""
    return (
        index > 0
        and records[index].line == records[index - 1].line + 1
        and _looks_like_values(records[index], records[index + 1 :])
    )


def _looks_like_values(first: Record, below: list[Record]) -> bool:
    below = [record for record in below if record.cells != first.cells]
    votes = []
    for index, cell in enumerate(first.cells):
        column = [record.cells[index].strip() for record in below if index < len(record.cells)]
        if value := cell.strip():
            shapes = [shape for shape in (_NUMBER_OR_DATE, _SENTENCE) if shape.fullmatch(value[-200:])]
            alike = sum(any(shape.fullmatch(other[-200:]) for shape in shapes) for other in column)
            # A name above a column of numbers settles it.
            numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(other[-200:])) for other in column)
            if not shapes and column and numbers == len(column):
                return False
            votes.append(alike * 2 > len(column) or column.count(value) > 1)
    return any(votes)


def _check_against(header: Record, body: list[Record], found: Findings) -> None:
    expected = len(header.cells)
    for record in body:
        if len(record.cells) > expected and bounds.filled_width(record.cells) > expected:
            raise UnreadableError(
                _(
                    "Line %(line)s has %(count)s cells, but the header on line %(header)s has %(expected)s. "
                    "Put double quotes around text that holds the delimiter, or choose another delimiter or header row."
                )
                % {"line": record.line, "count": len(record.cells), "header": header.line, "expected": expected}
            )
    named = bounds.filled_width(header.cells)
    if short := next((record for record in body if len(record.cells) < named), None):
        found.notes.append(
            _("Rows with fewer cells than the header end in empty ones. The first is on line %(line)s.")
            % {"line": short.line}
        )


def _is_prose(record: Record) -> bool:
    return all(cell.startswith(" ") for cell in record.cells[1:])


def _is_ragged(header: Record, below: list[Record]) -> bool:
    return sum(len(record.cells) != len(header.cells) for record in below) * 2 >= max(len(below), 1)


def _filled(record: Record) -> int:
    return sum(bool(cell.strip()) for cell in record.cells)


def _indent(record: Record) -> int:
    return next(index for index, cell in enumerate(record.cells) if cell.strip())
