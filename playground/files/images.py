import io
import threading
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import limits

if TYPE_CHECKING:
    from PIL.Image import Image

# HEIC and HEIF are missing because the only decoder for Pillow is under the GPL.
DECODERS = {
    "image/png": "PNG",
    "image/jpeg": "JPEG",
    "image/webp": "WEBP",
    "image/gif": "GIF",
    "image/avif": "AVIF",
    "image/bmp": "BMP",
    "image/tiff": "TIFF",
}
THUMBNAIL_SIDE = 320
THUMBNAIL_TYPE = "image/webp"
QUARTER_TURNS = (5, 6, 7, 8)

# A decoded picture can take hundreds of megabytes, and a drop brings many at once.
_decoding = threading.Semaphore(2)


@dataclass(frozen=True)
class Picture:
    """An image's upright size, and its thumbnail."""

    width: int
    height: int
    thumbnail: bytes


def read_picture(file: IO[bytes]) -> Picture:
    from PIL import ExifTags, Image

    file.seek(0)
    try:
        with _decoding, Image.open(file, formats=list(DECODERS.values())) as image:
            width, height = image.size
            if width * height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            # Pillow gives a TIFF's size upright already.
            if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS:
                width, height = height, width
            return Picture(width, height, _thumbnail(image))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ValidationError(
            _("This image has more than %(limit)d million pixels. Scale it down and attach it again."),
            code="too_many_pixels",
            params={"limit": limits.IMAGE_PIXELS // 1_000_000},
        ) from None
    except Exception as error:  # Pillow's decoders share no error class.
        raise ValidationError(
            _("This image is damaged or incomplete. Save it again and attach the new copy."), code="damaged"
        ) from error


def _thumbnail(image: "Image") -> bytes:
    from PIL import ImageOps

    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    elif image.mode in ("1", "P"):
        image = image.convert("RGBA")  # These modes can only be scaled by dropping pixels.
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))  # Decodes a JPEG at up to an eighth of its size.
    small = ImageOps.exif_transpose(image).convert("RGBA")
    small.info.clear()
    output = io.BytesIO()
    small.save(output, "WEBP", quality=80, method=2)
    return output.getvalue()
