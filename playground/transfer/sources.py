"""Reading all that was pasted and chosen, zips included, into documents."""

import re
import zipfile
import zlib
from contextlib import suppress
from typing import IO

from django.utils.translation import gettext as _

from playground.core import limits
from playground.files.names import clean_name
from playground.transfer.detection import UnknownFormatError, check_count, documents_in
from playground.transfer.document import Document, UnreadableError
from playground.transfer.text import decoded

_HEAD_BYTES = 4096
_MAY_BE_OURS = re.compile(r"\s*(?:[{\[]|```|~~~)|.*\bcurl(?:\.exe)?\s", re.S | re.I)
_IS_MEANT = re.compile(
    r'"(?:runSettings|chunkedPrompt|dataPrompt)"\s*:|"(?:messages|contents)"\s*:\s*\[\s*{\s*"(?:role|content|parts)"'
)
_EXTENSION = re.compile(r"\.(?:jsonl?|ndjson|txt|md|sh)$", re.I)
_UTF8_NAME = 0x800
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class SourceError(Exception):
    """Says which file could not be read, where, and why."""

    def __init__(self, name: str, error: UnreadableError) -> None:
        self.name = name
        place = [name or _("The pasted text")]
        if error.line:
            place.append(_("line %(number)d") % {"number": error.line})
        if error.column:
            place.append(_("column %(number)d") % {"number": error.column})
        super().__init__(f"{', '.join(place)}: {error.cause}")


class Sources:
    def __init__(self) -> None:
        self.documents: list[Document] = []
        self.skipped: list[str] = []
        """The names of files that hold no conversation."""
        self._bytes = self._turns = 0

    def add_paste(self, text: str) -> None:
        try:
            self._keep(documents_in(text), "")
        except UnreadableError as error:
            raise SourceError("", error) from None

    def add_file(self, name: str, file: IO[bytes], size: int) -> None:
        file.seek(0)
        is_zip = file.read(2) == b"PK"
        file.seek(0)
        if is_zip:
            self._add_zip(clean_name(name), file)
        else:
            self._add(clean_name(name), file, size, is_chosen=True)

    def _add_zip(self, name: str, file: IO[bytes]) -> None:
        try:
            with zipfile.ZipFile(file) as archive:
                if len(archive.infolist()) > limits.IMPORT_ZIP_ENTRIES:
                    cause = _("A zip can hold at most %(limit)s files.") % {"limit": f"{limits.IMPORT_ZIP_ENTRIES:,}"}
                    raise SourceError(name, UnreadableError(cause))
                for entry in archive.infolist():
                    if not _is_clutter(entry):
                        _check_method(entry)
                        with archive.open(entry) as member:
                            self._add(f"{name}/{_name_of(entry)}", member, entry.file_size, is_chosen=False)
        except _ZIP_FAULTS:
            cause = _("This zip is damaged, encrypted or packed in an unusual way. Download it again, or unpack it.")
            raise SourceError(name, UnreadableError(cause)) from None

    def _add(self, name: str, file: IO[bytes], size: int, is_chosen: bool) -> None:
        head = file.read(_HEAD_BYTES)
        start = decoded(head, "ignore")
        is_meant = is_chosen or _IS_MEANT.search(start)
        may_be_ours = _MAY_BE_OURS.match(start) or _IS_MEANT.search(start)
        if not may_be_ours or (size > limits.IMPORT_JSON_BYTES and not is_meant):
            self.skipped.append(name)
            return
        try:
            self._count_bytes(size)
            if documents := _documents_if_any(head + file.read(size), is_chosen):
                self._keep(documents, _EXTENSION.sub("", name.rpartition("/")[2]))
            else:
                self.skipped.append(name)
        except UnreadableError as error:
            raise SourceError(name, error) from None

    def _count_bytes(self, size: int) -> None:
        self._bytes += size
        if size > limits.IMPORT_JSON_BYTES:
            cause = _("A file to import can be at most %(limit)d MB.")
            raise UnreadableError(cause % {"limit": limits.IMPORT_JSON_BYTES // limits.MEGABYTE})
        if self._bytes > limits.IMPORT_EXPANDED_BYTES:
            cause = _("One import takes at most %(limit)d MB of conversations, unpacked. Import them in several goes.")
            raise UnreadableError(cause % {"limit": limits.IMPORT_EXPANDED_BYTES // limits.MEGABYTE})

    def _keep(self, documents: list[Document], title: str) -> None:
        check_count(len(self.documents) + len(documents))
        self._turns += sum(len(line.turns) for each in documents for line in (each, *each.branches))
        if self._turns > limits.IMPORT_TURNS:
            cause = _("One import takes at most %(limit)s turns. Import them in several goes.")
            raise UnreadableError(cause % {"limit": f"{limits.IMPORT_TURNS:,}"})
        for number, document in enumerate(documents, 1):
            if title and not document.title:
                document.title = f"{title} ({number})" if len(documents) > 1 else title
        self.documents += documents


def _documents_if_any(data: bytes, is_chosen: bool) -> list[Document]:
    """Attachments lie beside prompts, so a broken file stops the import only if it was meant for it."""
    try:
        return documents_in(decoded(data))
    except UnreadableError as error:
        if (is_chosen and not isinstance(error, UnknownFormatError)) or _IS_MEANT.search(decoded(data, "ignore")):
            raise
        return []


def _is_clutter(entry: zipfile.ZipInfo) -> bool:
    *folders, name = entry.filename.replace("\\", "/").split("/")
    return not name or "__MACOSX" in folders or name.startswith("._") or name in (".DS_Store", "Thumbs.db")


def _check_method(entry: zipfile.ZipInfo) -> None:
    """The library unpacks other methods with no bound on memory."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile


def _name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return clean_name(name)
