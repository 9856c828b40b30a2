"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading import bounds, layout
from playground.datasets.reading.table import Choices, Findings, Record, UnreadableError

# In order of preference, for a tie. Text never holds NUL, so splitting at it leaves one column.
DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "none": "\0"}
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 50_000
TYPED_CHARACTERS = 40
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?[\t;,| ]*\n', re.IGNORECASE)

csv.field_size_limit(limits.CELL_CHARACTERS)


def read_delimited(text: str, choices: Choices, found: Findings) -> list[Record]:
    stated = ""
    if hint := _EXCEL_HINT.match(text):
        stated = next(name for name, character in DELIMITERS.items() if character == hint[1])
        text = "\n" + text[hint.end() :]
    if (position := text.find("\0")) >= 0:
        bounds.check_storable(text.count("\n", 0, position) + 1, "\0")
    found.delimiter = choices.delimiter or stated or _delimiter_of(text, found)
    return bounds.gather(_records(text, DELIMITERS[found.delimiter], choices.plain_quotes))


def _delimiter_of(text: str, found: Findings) -> str:
    sample = "".join(islice(io.StringIO(text.lstrip("\n")[:SAMPLE_CHARACTERS]), SAMPLE_LINES))
    splits = {
        name: [Record(*row) for row in enumerate(csv.reader(io.StringIO(sample), delimiter=character))]
        for name, character in DELIMITERS.items()
    }
    dividing = [name for name, records in splits.items() if any(len(record.cells) > 1 for record in records)]
    candidates = [name for name in dividing if layout.is_table(splits[name])]
    if not candidates:
        if dividing:
            found.notes.append(_("Each line is read as one cell. If the lines hold columns, choose their delimiter."))
        return "none"
    return max(candidates, key=lambda name: _consistency(sample, DELIMITERS[name], splits[name]))


def _consistency(sample: str, delimiter: str, records: list[Record]) -> float:
    """CleverCSV's measure. Its types are judged on the start of each cell, as they take seconds on a long one."""
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.detect_type import DEFAULT_EPS_TYPE, TypeDetector
    from clevercsv.dialect import SimpleDialect

    types = TypeDetector()
    known = fmean(types.is_known_type(cell[:TYPED_CHARACTERS]) for record in records for cell in record.cells)
    return float(pattern_score(sample, SimpleDialect(delimiter, '"', "")) * max(known, DEFAULT_EPS_TYPE))


def _records(text: str, delimiter: str, plain_quotes: bool) -> Iterator[Record]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise bounds.long_cell(line) from None
        raise UnreadableError(
            _(
                "A quote that opens a cell in the row on line %(line)s is not closed at the cell's end. "
                "Correct it, or choose “Quotes are ordinary text”."
            )
            % {"line": line}
        ) from None
