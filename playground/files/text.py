import io

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _


def as_utf8(data: bytes) -> bytes:
    """The text of a file as a clean file would hold it: UTF-8, no byte order mark, line feeds."""
    import charset_normalizer

    match = charset_normalizer.from_bytes(data).best()
    if match is None:
        raise ValidationError(
            _(
                "This is neither text in a known encoding nor a format that Gemini reads. If it is text, save it as UTF-8."
            ),
            code="unsupported",
        )
    return io.StringIO(str(match), newline=None).getvalue().encode()
