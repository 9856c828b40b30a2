"""Where bytes live in Django's default storage."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage


def content_path(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


def thumbnail_path(digest: str) -> str:
    return f"{content_path(digest)}.thumbnail.webp"


def clean_copy_name(digest: str) -> str:
    """In place of a digest, it names the copy without metadata that links serve."""
    return f"{digest}.clean"


def names_in(folder: str) -> list[str]:
    try:
        return default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return []


def read_span(path: str, span: range) -> bytes:
    if read_part := getattr(default_storage, "read_span", None):
        return bytes(read_part(path, span))
    with default_storage.open(path) as file:
        file.seek(span.start)
        data: bytes = file.read(len(span))
    return data


def write_once(path: str, content: IO[bytes]) -> None:
    """Whatever happens meanwhile, the path holds all of the content or does not exist."""
    if default_storage.exists(path):
        return
    content.seek(0)
    if isinstance(default_storage, FileSystemStorage):
        _write_then_rename(Path(default_storage.path(path)), content)
    else:
        default_storage.save(path, File(content))  # An object store shows an object only once it is whole.


def _write_then_rename(target: Path, content: IO[bytes]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(dir=target.parent, suffix=".partial")
    try:
        with open(descriptor, "wb") as output:
            shutil.copyfileobj(content, output)
            output.flush()
            os.fsync(descriptor)
        os.replace(partial, target)
    finally:
        Path(partial).unlink(missing_ok=True)
