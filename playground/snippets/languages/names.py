"""Names for files that are safe in any shell and on any disk."""

import mimetypes
import re
from collections.abc import Iterable
from itertools import count

_STEM_CHARACTERS = 60
# Such a file would replace the script or its output, be imported in place of a library, or be a device on Windows.
_RESERVED = re.compile(r"(request|response|output(-\d+)?|package|node_modules|con|prn|aux|nul|com\d|lpt\d)", re.I)
_IMPORTABLE = (".py", ".pyc", ".pyd", ".so")


def file_names(files: Iterable[tuple[str, str]]) -> list[str]:
    """A distinct name for each file, given its own name and its MIME type."""
    taken: set[str] = set()
    names = []
    for name, mime_type in files:
        parts = re.fullmatch(r"(.*?)(\.[A-Za-z0-9]{1,10})?", re.split(r"[/\\]", name)[-1], re.DOTALL)
        assert parts
        stem = re.sub(r"[^\w-]+", "_", parts[1]).strip("_-")[:_STEM_CHARACTERS] or "file"
        suffix = parts[2] or mimetypes.guess_extension(mime_type.partition(";")[0]) or ""
        if _RESERVED.fullmatch(stem) or suffix.lower() in _IMPORTABLE:
            stem = f"attached-{stem}"
        names.append(_distinct(stem, suffix, taken))
    return names


def _distinct(stem: str, suffix: str, taken: set[str]) -> str:
    options = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    name = next(option for option in options if option.casefold() not in taken)
    taken.add(name.casefold())
    return name
