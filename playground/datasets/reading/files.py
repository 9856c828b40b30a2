"""The reader's one entrance."""

import codecs
import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading.delimited import read_delimited
from playground.datasets.reading.formats import is_workbook
from playground.datasets.reading.json_rows import JSON_START, read_json
from playground.datasets.reading.layout import lay_out
from playground.datasets.reading.table import Choices, Findings, Table, UnreadableError
from playground.files.text import read_text

_MARKUP_STARTS = ("<!doctype html", "<html", "<?xml", "<table")
_FENCE_START = re.compile(r"\s*```\w*[ \t]*\n")


def read_table(data: bytes, choices: Choices, found: Findings) -> Table:
    """Writes how it went into `found`, also when it raises UnreadableError."""
    check_size(len(data))
    if is_workbook(data):
        from playground.datasets.reading.workbook import read_workbook

        found.format = "xlsx"
        records = read_workbook(data, choices, found)
    else:
        found.format = "CSV"
        text = _unfenced(_decode(data, choices, found))
        if not choices.delimiter:
            if JSON_START.match(text):
                found.format = "JSON"
                return read_json(text, choices, found)
            if text[:100].lstrip().lower().startswith(_MARKUP_STARTS):
                raise UnreadableError(_("This is a web page or XML. Open it in a spreadsheet and save it as .xlsx."))
        records = read_delimited(text, choices, found)
        if found.delimiter == "tab":
            found.format = "TSV"
    if not records:
        raise UnreadableError(_("This sheet has no rows.") if found.sheets else _("This file has no rows."))
    return lay_out(records, choices, found)


def check_size(size: int) -> None:
    if size > limits.DATASET_FILE_BYTES:
        raise UnreadableError(
            _("This file is larger than %(limit)s MB. Split it, and add the parts one after another.")
            % {"limit": limits.DATASET_FILE_BYTES // limits.MEGABYTE}
        )


def _decode(data: bytes, choices: Choices, found: Findings) -> str:
    try:
        text = read_text(data, choices.encoding)
    except ValidationError:
        raise UnreadableError(
            _("This file is not text in that encoding. Choose another, or save it as CSV UTF-8.")
            if choices.encoding
            else _("This file is not text in a known encoding. Choose its encoding, or save it as CSV UTF-8.")
        ) from None
    found.encoding = codecs.lookup(text.encoding).name
    if text.guessed_encoding and not choices.encoding:
        found.notes.append(_("The encoding is a guess. If letters look wrong, choose another."))
    return text.utf8.decode().lstrip("\ufeff")


def _unfenced(text: str) -> str:
    """Rows that were copied from a model's reply come in a Markdown code block. Lines keep their numbers."""
    if (start := _FENCE_START.match(text)) and text.rstrip().endswith("\n```"):
        return "\n" * start[0].count("\n") + text[start.end() :].rstrip().removesuffix("```")
    return text
