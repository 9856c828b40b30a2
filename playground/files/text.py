import codecs
import io
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# What Excel and Notepad write in the largest markets. Each further candidate makes short files likelier to be misread.
CODE_PAGES = ["cp1252", "gb18030", "big5", "cp932", "cp949"]


@dataclass(frozen=True)
class Text:
    """A file's text as a clean file would hold it: UTF-8, no byte order mark, and line feeds."""

    utf8: bytes
    encoding: str
    guessed_encoding: str


def read_text(data: bytes, encoding: str = "") -> Text:
    encoding = encoding or _encoding_of(data)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (LookupError, UnicodeError):
        raise ValidationError(
            _("This is neither plain text nor a format that Gemini reads. Save text as UTF-8, without control codes."),
            code="unsupported",
        ) from None
    return Text(text.encode(), encoding, "" if codecs.lookup(encoding).name in UNICODE else encoding)


def _encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=UNICODE + CODE_PAGES, no_match_encoding=None
    )
    return found["encoding"] or "unknown"
