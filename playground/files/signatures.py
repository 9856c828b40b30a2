"""Tells a binary file's type from its bytes."""

import zipfile
from typing import IO

import filetype  # type: ignore[import-untyped]
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.files.media_types import BY_EXTENSION, RAW_AUDIO, extension_of

HEAD_BYTES = 8192
# ISO media brands that filetype misses or takes for plain MP4.
BRANDS = {b"heix": "heic", b"mif1": "heif", b"msf1": "heif", b"3gp4": "3gp", b"3gp5": "3gp", b"3gp6": "3gp"}
OFFICE_PARTS = {"word/document.xml": "docx", "xl/workbook.xml": "xlsx", "ppt/presentation.xml": "pptx"}
OLE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")


def binary_type(name: str, file: IO[bytes]) -> str | None:
    """The media type, or None for what may be text. Refuses a known format that Gemini does not read."""
    file.seek(0)
    head = file.read(HEAD_BYTES)
    named = extension_of(name)
    found = _format_of(head, named, file)
    if named in RAW_AUDIO and found != "wav":
        return RAW_AUDIO[named]  # Samples may start like any short signature.
    if found is None:
        return None
    if found not in BY_EXTENSION:
        raise ValidationError(
            _("Gemini does not read %(format)s files. Attach an image, PDF, audio, video, text or Office file."),
            code="unsupported",
            params={"format": found.upper()},
        )
    return BY_EXTENSION[found]


def _format_of(head: bytes, named: str, file: IO[bytes]) -> str | None:
    found: str | None = filetype.guess_extension(head)
    # Some signatures are ordinary letters: a table that starts with "BMW" is no bitmap.
    if found not in ("pdf", "rtf") and b"\0" not in head:
        return None
    if head[4:8] == b"ftyp" and found not in ("heic", "avif"):
        found = BRANDS.get(head[8:12], found)
    if found == "zip":
        return _office_format(file) or found
    # These containers hold several formats, which their first bytes do not always tell apart.
    if found == "mp4" and named == "m4a":
        return named
    if head.startswith(OLE_SIGNATURE) and named in ("doc", "xls", "ppt"):
        return found or named
    if found == "webm" and b"A_OPUS" in head and not any(codec in head for codec in (b"V_VP", b"V_AV1", b"V_MPEG")):
        return "weba"
    return found


def _office_format(file: IO[bytes]) -> str | None:
    """filetype knows an Office file only when its parts are in the order that Microsoft's programs write."""
    try:
        with zipfile.ZipFile(file) as archive:
            return next((OFFICE_PARTS[part] for part in archive.namelist() if part in OFFICE_PARTS), None)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return None
