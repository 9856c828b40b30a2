"""An uploaded archive: a zip as we wrote it or as someone zipped it again, or one conversation's JSON alone."""

import hashlib
import json
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.utils.translation import gettext as _

from playground.core import limits
from playground.rendering import displayable
from playground.transfer.archive.format import CONVERSATIONS, FILES, MANIFEST
from playground.transfer.document import UnreadableError

ZIP_FAULTS = (BadZipFile, EOFError, NotImplementedError, ValueError, OverflowError, zlib.error)
_ODD_PATH = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
# What macOS adds to a zip, and hidden files.
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$)")
_CONVERSATION = re.compile(rf"(^|/){CONVERSATIONS}[^/]+\.json$")
_NAME_SHOWN = 100


def parsed(data: bytes) -> object:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise UnreadableError(_("This is not valid JSON: %s.") % error.msg, error.lineno, error.colno) from None
    except UnicodeDecodeError:
        raise UnreadableError(_("This is not Unicode text. Save it as UTF-8.")) from None
    except (RecursionError, ValueError):
        raise UnreadableError(_("This JSON is nested too deeply, or has a number that is too long.")) from None


def check_json_size(size: int) -> None:
    if size > limits.ARCHIVE_CONVERSATION_BYTES:
        cause = _("A conversation's JSON can be at most %d MB.")
        raise UnreadableError(cause % (limits.ARCHIVE_CONVERSATION_BYTES // limits.MEGABYTE))


@contextmanager
def naming(entry: ZipInfo) -> Iterator[None]:
    """Says which entry a refusal is about."""
    try:
        yield
    except UnreadableError as error:
        name = displayable(path_of(entry).rpartition("/")[2][-_NAME_SHOWN:])
        raise UnreadableError(f"{name}: {error.cause}", error.line, error.column) from None


def path_of(entry: ZipInfo) -> str:
    # Some of Windows' tools write backslashes.
    return entry.filename.replace("\\", "/")


class Archive:
    """Nothing is ever unpacked under a name that the zip gives."""

    def __init__(self, opened: ZipFile) -> None:
        self._zip = opened
        entries = {path_of(entry): entry for entry in opened.infolist() if not _CLUTTER.search(path_of(entry))}
        self.manifests = [entry for path, entry in entries.items() if path.rpartition("/")[2] == MANIFEST]
        self.conversations = [entries[path] for path in sorted(entries) if _CONVERSATION.search(path)]
        self._files = {path[-64:]: entry for path, entry in entries.items() if path[:-64].endswith(FILES)}

    def check_bounds(self, packed_bytes: int) -> None:
        """From the zip's directory alone. No entry is read past the size that it states there."""
        entries = self._zip.infolist()
        if len(entries) > limits.ARCHIVE_ENTRIES:
            raise UnreadableError(_("A zip can hold at most %d entries.") % limits.ARCHIVE_ENTRIES)
        if any(_ODD_PATH.search(path_of(entry)) for entry in entries):
            raise UnreadableError(_("This zip has a path that leads out of its folder. No export has one."))
        unpacked = sum(entry.file_size for entry in entries)
        if unpacked > limits.FORM_BYTES + limits.ARCHIVE_EXPANSION * packed_bytes:
            cause = _("This zip unpacks to over %d times its size. Import the export as it was downloaded.")
            raise UnreadableError(cause % limits.ARCHIVE_EXPANSION)
        if unpacked > shutil.disk_usage(settings.MEDIA_ROOT).free - limits.SPARE_DISK_BYTES:
            raise UnreadableError(_("The server's disk has no room for what this zip holds."))

    def head(self, entry: ZipInfo, size: int) -> bytes:
        with self._reading(entry) as source:
            return source.read(size)

    def json(self, entry: ZipInfo) -> object:
        check_json_size(entry.file_size)
        return parsed(self.head(entry, entry.file_size + 1))

    @contextmanager
    def file(self, digest: str, name: str) -> Iterator[IO[bytes]]:
        """The bytes in a temporary file, once they have proved to have this hash."""
        names = {"name": name, "path": f"{FILES}{digest}"}
        if (entry := self._files.get(digest)) is None:
            raise UnreadableError(_("The file %(name)s is missing: the zip has no %(path)s.") % names)
        if entry.file_size > limits.FILE_BYTES:
            raise UnreadableError(_("A file can be at most %d MB.") % (limits.FILE_BYTES // limits.MEGABYTE))
        with tempfile.TemporaryFile() as copy:
            found = hashlib.sha256()
            with self._reading(entry) as source:
                while piece := source.read(limits.MEGABYTE):
                    found.update(piece)
                    copy.write(piece)
            if found.hexdigest() != digest:
                raise UnreadableError(_("The file %(name)s (%(path)s) has changed since it was exported.") % names)
            copy.seek(0)
            yield copy

    @contextmanager
    def _reading(self, entry: ZipInfo) -> Iterator[IO[bytes]]:
        if entry.flag_bits & 1:
            raise UnreadableError(_("This zip has a password. Zip it again without one."))
        # Python unpacks the other methods without a bound.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise UnreadableError(_("This zip uses an unusual compression. Zip it again with Deflate."))
        try:
            if entry.header_offset < 0:
                raise BadZipFile
            with self._zip.open(entry) as source:
                yield source
        except ZIP_FAULTS:
            raise UnreadableError(_("This zip is damaged. Download the export again.")) from None
