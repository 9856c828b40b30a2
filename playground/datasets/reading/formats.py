"""Tells a workbook from text, and says what to do with anything else."""

import io
import zipfile

import filetype  # type: ignore[import-untyped]
from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.reading.bounds import too_large_unpacked
from playground.datasets.reading.table import UnreadableError
from playground.files.signatures import HEAD_BYTES, OLE_SIGNATURE

_ZIP_SIGNATURE = b"PK\x03\x04"
_ZIP_ENTRY_MARK = b"PK\x01\x02"


def is_workbook(data: bytes) -> bool:
    """False for what may be text."""
    if data.startswith(_ZIP_SIGNATURE):
        _check_workbook(data)
        return True
    if data.startswith(OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError(_("This workbook is protected by a password. Save a copy without one."))
        raise UnreadableError(_("This is an old Office file, such as .xls. Save it as .xlsx or as CSV."))
    head = data[:HEAD_BYTES]
    kind = filetype.guess(head)
    # Some signatures are ordinary letters, and UTF-16's mark looks like the start of an MP3.
    if kind is None or (kind.extension not in ("pdf", "rtf") and (b"\0" not in head or head[:2] == b"\xff\xfe")):
        return False
    if kind.mime.startswith("image/"):
        raise UnreadableError(
            _("This is a picture. Upload the table as CSV or .xlsx, or attach the picture to a cell in the grid.")
        )
    raise UnreadableError(
        _("%(format)s files are not read as tables. Upload CSV, TSV, JSONL or .xlsx.")
        % {"format": kind.extension.upper()}
    )


def damaged_workbook() -> UnreadableError:
    return UnreadableError(_("This workbook is damaged or cut short. Open it, and save it again as .xlsx or as CSV."))


def _check_workbook(data: bytes) -> None:
    if data.count(_ZIP_ENTRY_MARK) > limits.DATASET_ZIP_ENTRIES:
        raise UnreadableError(_("This zip holds too many files to be a workbook. Upload one table at a time."))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise damaged_workbook() from None
    if any(name.endswith((".iwa", "Index.zip")) for name in sizes):
        raise UnreadableError(_("This is a Numbers document. In Numbers, choose File, Export To, then Excel or CSV."))
    if "content.xml" in sizes or "xl/workbook.bin" in sizes:
        raise UnreadableError(_("OpenDocument and .xlsb files are not read. Save the table as .xlsx or as CSV."))
    if not any(name.startswith("xl/") for name in sizes):
        raise UnreadableError(_("This is a zip or a document, not a workbook. Upload the table as CSV or .xlsx."))
    # The library never reads more of an entry than the size that it states.
    if sum(sizes.values()) > limits.DATASET_UNPACKED_BYTES:
        raise too_large_unpacked()
