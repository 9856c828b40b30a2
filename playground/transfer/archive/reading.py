"""Importing our own export. An archive is treated as a stranger's, whoever made it."""

import io
import json
import re
from contextlib import AbstractContextManager
from typing import IO
from zipfile import ZipFile

from django.utils.translation import gettext as _

from playground.transfer.archive.checking import check_version, checked_conversation
from playground.transfer.archive.fields import Fields
from playground.transfer.archive.format import FORMAT, MANIFEST
from playground.transfer.archive.opening import ZIP_FAULTS, Archive, check_json_size, naming, parsed
from playground.transfer.archive.saving import Restoration
from playground.transfer.document import UnreadableError

_HEAD_BYTES = 4096
_ZIP_START = b"PK\x03\x04"
_OUR_JSON = re.compile(rf'\s*{{\s*("version"\s*:\s*\w+\s*,\s*)?"format"\s*:\s*"{FORMAT}"')
_MARK = re.compile(rb'(?<!\\)"format"\s*:\s*"' + FORMAT.encode() + b'"')


def recognises(upload: IO[bytes]) -> bool:
    """Also a damaged one, so that it is refused with its cause. Leaves the upload at its start."""
    try:
        head = _head_of(upload)
        return _is_our_zip(upload, head) if head.startswith(_ZIP_START) else _is_our_json(upload, head)
    finally:
        upload.seek(0)


def stage(upload: IO[bytes], restoration: Restoration) -> None:
    """Check every conversation and add it to the restoration. Raises UnreadableError."""
    (_add_zip if _head_of(upload).startswith(_ZIP_START) else _add_json)(upload, restoration)


def _head_of(upload: IO[bytes]) -> bytes:
    upload.seek(0)
    return upload.read(_HEAD_BYTES)


def _starts_as_ours(head: bytes) -> bool:
    return bool(_OUR_JSON.match(head.decode(json.detect_encoding(head), "replace")))


def _is_our_json(upload: IO[bytes], head: bytes) -> bool:
    if _starts_as_ours(head):
        return True
    # An editor may have sorted the keys.
    try:
        data = _whole(upload)
        return bool(_MARK.search(data)) and Fields(parsed(data)).values.get("format") == FORMAT
    except UnreadableError:
        return False


def _is_our_zip(upload: IO[bytes], head: bytes) -> bool:
    try:
        archive = Archive(ZipFile(upload))
    except ZIP_FAULTS:
        return MANIFEST.encode() in head
    try:
        heads = (archive.head(entry, _HEAD_BYTES) for entry in (*archive.manifests[:10], *archive.conversations[:1]))
        return any(_starts_as_ours(each) or _MARK.search(each) for each in heads)
    except UnreadableError:
        return bool(archive.manifests)


def _whole(upload: IO[bytes]) -> bytes:
    check_json_size(upload.seek(0, io.SEEK_END))
    upload.seek(0)
    return upload.read()


def _add_json(upload: IO[bytes], restoration: Restoration) -> None:
    given = Fields(parsed(_whole(upload)))
    check_version(given)
    if given.has("exported_at") and not given.has("turns"):
        raise UnreadableError(_("This is only the manifest of an export. Import the whole zip."))
    restoration.add(checked_conversation(restoration.user, given.values), _no_file)


def _no_file(digest: str, name: str) -> AbstractContextManager[IO[bytes]]:
    raise UnreadableError(
        _("This conversation has a file, %s, that its JSON does not hold. Import the whole zip.") % name
    )


def _add_zip(upload: IO[bytes], restoration: Restoration) -> None:
    try:
        archive = Archive(ZipFile(upload))
    except ZIP_FAULTS:
        raise UnreadableError(_("This zip is damaged or cut short. Download the export again.")) from None
    archive.check_bounds(upload.seek(0, io.SEEK_END))
    for entry in archive.manifests:
        with naming(entry):
            check_version(Fields(archive.json(entry)))
    if not archive.conversations:
        raise UnreadableError(_("This export holds no conversation."))
    for entry in archive.conversations:
        with naming(entry):
            restoration.add(checked_conversation(restoration.user, archive.json(entry)), archive.file)
