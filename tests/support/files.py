"""Small files of each format, made on the spot."""

import io
import wave
import zipfile

from PIL import ExifTags, Image

PDF = b"%PDF-1.7\n1 0 obj<<>>endobj\ntrailer<<>>\n%%EOF\n"


def image(format="PNG", size=(60, 40), color="red", mode="RGB", **options):
    output = io.BytesIO()
    Image.new(mode, size, color).save(output, format, **options)
    return output.getvalue()


def sideways_photo(format="JPEG"):
    """Stored 800 by 400 with its left half red; upright it is 400 by 800 with its top half red. Has a GPS position."""
    photo = Image.new("RGB", (800, 400), "blue")
    photo.paste("red", (0, 0, 400, 400))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (48.0, 51.0, 30.0)}
    output = io.BytesIO()
    photo.save(output, format, exif=exif.tobytes())
    return output.getvalue()


def iso_media(brand, *compatible):
    box = b"ftyp" + brand + bytes(4) + b"".join(compatible)
    return (len(box) + 4).to_bytes(4) + box + bytes(64)


def wav(seconds=1):
    output = io.BytesIO()
    with wave.open(output, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000 * seconds))
    return output.getvalue()


def archive(*names):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as zipped:
        for name in names:
            zipped.writestr(name, "<x/>")
    return output.getvalue()
