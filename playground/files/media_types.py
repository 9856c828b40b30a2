"""Media types, spelled as Gemini's documentation spells them."""

import mimetypes
from enum import StrEnum
from pathlib import PurePosixPath


class Kind(StrEnum):
    IMAGE = "image"
    AUDIO = "audio"
    VIDEO = "video"
    PDF = "pdf"
    TEXT = "text"
    OTHER = "other"


IMAGES = {
    "png": "image/png",
    "apng": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "webp": "image/webp",
    "gif": "image/gif",
    "avif": "image/avif",
    "bmp": "image/bmp",
    "tif": "image/tiff",
    "tiff": "image/tiff",
    "heic": "image/heic",
    "heif": "image/heif",
}
# Bare samples have no signature, so only the name can say what they are.
RAW_AUDIO = {
    "l16": "audio/l16",
    "pcm": "audio/l16",
    "alaw": "audio/alaw",
    "mulaw": "audio/mulaw",
    "ulaw": "audio/mulaw",
}
AUDIO = {
    "mp3": "audio/mpeg",
    "wav": "audio/wav",
    "m4a": "audio/m4a",
    "aac": "audio/aac",
    "ogg": "audio/ogg",
    "opus": "audio/opus",
    "flac": "audio/flac",
    "aiff": "audio/aiff",
    "aif": "audio/aiff",
    "weba": "audio/webm",
    **RAW_AUDIO,
}
VIDEO = {
    "mp4": "video/mp4",
    "m4v": "video/mp4",
    "mov": "video/quicktime",
    "webm": "video/webm",
    "mpg": "video/mpeg",
    "mpeg": "video/mpeg",
    "avi": "video/avi",
    "flv": "video/x-flv",
    "wmv": "video/wmv",
    "3gp": "video/3gpp",
}
DOCUMENTS = {
    "pdf": "application/pdf",
    "rtf": "text/rtf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "ppt": "application/vnd.ms-powerpoint",
    "odt": "application/vnd.oasis.opendocument.text",
    "ods": "application/vnd.oasis.opendocument.spreadsheet",
    "odp": "application/vnd.oasis.opendocument.presentation",
}
TEXT = {
    "txt": "text/plain",
    "md": "text/markdown",
    "markdown": "text/markdown",
    "csv": "text/csv",
    "json": "application/json",
    "ipynb": "application/x-ipynb+json",
    "html": "text/html",
    "htm": "text/html",
    "css": "text/css",
    "xml": "text/xml",
    "svg": "text/xml",
    "js": "text/javascript",
    "mjs": "text/javascript",
    "ts": "text/x-typescript",
    "py": "text/x-python",
}
BY_EXTENSION = IMAGES | AUDIO | VIDEO | DOCUMENTS | TEXT

# What a browser may show in place, and the name by which browsers know it. Nothing here can run a script.
INLINE = {
    **{name: name for name in ("image/png", "image/jpeg", "image/webp", "image/gif", "image/avif", "image/bmp")},
    **{name: name for name in ("audio/mpeg", "audio/wav", "audio/aac", "audio/ogg", "audio/flac", "audio/webm")},
    **{name: name for name in ("audio/mp4", "video/mp4", "video/webm", "video/quicktime")},
    "audio/mp3": "audio/mpeg",
    "audio/m4a": "audio/mp4",
    "audio/opus": "audio/ogg",
    "audio/x-wav": "audio/wav",
    "audio/ogg_opus": "audio/ogg",
    "video/mov": "video/quicktime",
    **dict.fromkeys(("audio/pcm", *RAW_AUDIO.values()), "audio/wav"),
}


def extension_of(name: str) -> str:
    return PurePosixPath(name).suffix.removeprefix(".").lower()


def essence_of(mime_type: str) -> str:
    """`audio/l16` for `audio/L16;rate=24000`."""
    return mime_type.partition(";")[0].strip().lower()


def extension_for(mime_type: str) -> str:
    """The extension under which media of this type is downloaded."""
    essence = essence_of(mime_type)
    served = INLINE.get(essence, essence)
    known = (extension for extension, name in BY_EXTENSION.items() if name in (served, essence))
    return next(known, None) or (mimetypes.guess_extension(essence) or ".bin").removeprefix(".")


def kind_of(mime_type: str) -> Kind:
    essence = essence_of(mime_type)
    if essence == DOCUMENTS["pdf"]:
        return Kind.PDF
    if essence in TEXT.values():
        return Kind.TEXT
    family = essence.partition("/")[0]
    return Kind(family) if family in (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO) else Kind.OTHER
