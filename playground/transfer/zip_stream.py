"""A zip that is sent while it is written."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage

from playground.core import limits
from playground.files.storage import content_path

_PIECE_BYTES = limits.MEGABYTE
_STEM_CHARACTERS = 50


def file_stem(title: str) -> str:
    """In letters and digits alone, and short enough for any file system."""
    return "-".join(re.findall(r"[^\W_]+", title))[:_STEM_CHARACTERS].strip("-") or "conversation"


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken


class ZipStream:
    """Each method gives the bytes that come next."""

    def __init__(self) -> None:
        self._sink = _Sink()
        # Files are not compressed: most are already, and an export must never look like a zip bomb.
        self._zip = ZipFile(self._sink, "w", ZIP_DEFLATED, compresslevel=0)

    def add(self, name: str, data: bytes) -> Iterator[bytes]:
        self._zip.writestr(name, data, compresslevel=1)
        yield self._sink.take()

    def add_stored(self, name: str, digest: str) -> Iterator[bytes]:
        """Once under each name. Bytes that have been deleted meanwhile are left out."""
        if name in self._zip.NameToInfo or not default_storage.exists(content_path(digest)):
            return
        with default_storage.open(content_path(digest)) as file, self._zip.open(name, "w") as entry:
            while piece := file.read(_PIECE_BYTES):
                entry.write(piece)
                yield self._sink.take()

    def close(self) -> bytes:
        self._zip.close()
        return self._sink.take()
