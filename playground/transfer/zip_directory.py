"""Bounding a zip's directory before the library, which has no bound, makes an object of every entry."""

import io
import zipfile
from typing import IO

from django.utils.translation import gettext as _

from playground.core import limits
from playground.transfer.document import UnreadableError

_ENTRY_MARK = b"PK\x01\x02"
# The end records and the longest comment, which follow the directory.
_TRAILER_BYTES = 98 + 0xFFFF


def check_entry_count(file: IO[bytes]) -> None:
    """Counts the entries' marks, as the library ignores the number that a zip states."""
    file.seek(0)
    if file.read(2) != b"PK":
        return
    file.seek(max(0, file.seek(0, io.SEEK_END) - _directory_bytes(file) - _TRAILER_BYTES))
    entries = 0
    while piece := file.read(limits.MEGABYTE):
        entries += piece.count(_ENTRY_MARK)
        if entries > limits.ARCHIVE_ENTRIES:
            raise UnreadableError(_("This zip holds too many files. Split it, and import it in several goes."))


def _directory_bytes(file: IO[bytes]) -> int:
    """As the library will find it, which has no public way to say. A damaged zip is left for its reader to refuse."""
    try:
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    except (zipfile.BadZipFile, OSError, ValueError, OverflowError):
        return 0
    return int(end[zipfile._ECD_SIZE]) if end else 0  # type: ignore[attr-defined]
