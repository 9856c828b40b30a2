import io
import random

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from playground.core import limits
from playground.files.media_types import DOCUMENTS
from tests.support import files

WEBM = b"\x1a\x45\xdf\xa3\x00\x42\x82\x84webm\x00"
TYPES = [
    ("really-a-png.jpg", files.image("PNG"), "image/png", "image"),
    ("photo", files.image("JPEG"), "image/jpeg", "image"),
    ("a.webp", files.image("WEBP"), "image/webp", "image"),
    ("a.gif", files.image("GIF"), "image/gif", "image"),
    ("a.avif", files.image("AVIF"), "image/avif", "image"),
    ("a.bmp", files.image("BMP"), "image/bmp", "image"),
    ("a.tif", files.image("TIFF"), "image/tiff", "image"),
    ("IMG_1.HEIC", files.iso_media(b"heic", b"mif1", b"heic"), "image/heic", "image"),
    ("ten-bit.hif", files.iso_media(b"heix", b"mif1"), "image/heic", "image"),
    ("a.heif", files.iso_media(b"mif1", b"mif1"), "image/heif", "image"),
    ("a.wav", files.wav(), "audio/wav", "audio"),
    ("a.mp3", b"ID3\x04" + bytes(64), "audio/mpeg", "audio"),
    ("a.flac", b"fLaC" + bytes(64), "audio/flac", "audio"),
    ("a.opus", b"OggS" + bytes(64), "audio/ogg", "audio"),
    ("a.aac", b"\xff\xf1" + bytes(64), "audio/aac", "audio"),
    ("a.aif", b"FORM\0\0\0\0AIFF" + bytes(64), "audio/aiff", "audio"),
    ("apple.m4a", files.iso_media(b"M4A ", b"isom"), "audio/m4a", "audio"),
    ("android.m4a", files.iso_media(b"mp42", b"isom"), "audio/m4a", "audio"),
    ("voice.webm", WEBM + b"A_OPUS", "audio/webm", "audio"),
    ("call.ulaw", b"\x7f\x7e" * 50, "audio/mulaw", "audio"),
    ("samples.pcm", b"\xff\xfb\x01\x00" * 50, "audio/l16", "audio"),
    ("a.webm", WEBM + b"V_VP9 A_OPUS", "video/webm", "video"),
    ("a.mp4", files.iso_media(b"isom", b"mp41"), "video/mp4", "video"),
    ("a.mov", files.iso_media(b"qt  ", b"qt  "), "video/quicktime", "video"),
    ("a.3gp", files.iso_media(b"3gp4", b"isom"), "video/3gpp", "video"),
    ("a.avi", b"RIFF\0\0\0\0AVI LIST" + bytes(64), "video/avi", "video"),
    ("a.mpg", b"\0\0\x01\xba" + bytes(64), "video/mpeg", "video"),
    ("a.flv", b"FLV\x01" + bytes(64), "video/x-flv", "video"),
    ("a.wmv", bytes.fromhex("3026b2758e66cf11a6d9") + bytes(64), "video/wmv", "video"),
    ("scan.txt", files.PDF, "application/pdf", "pdf"),
    ("a.rtf", rb"{\rtf1 hello}", "text/rtf", "other"),
    ("a.docx", files.archive("[Content_Types].xml", "word/document.xml"), DOCUMENTS["docx"], "other"),
    ("a.xlsx", files.archive("a", "b", "c", "d", "e", "f", "xl/workbook.xml"), DOCUMENTS["xlsx"], "other"),
    ("a.doc", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "application/msword", "other"),
    ("cars.csv", b"BMW,320\nAudi,A4\n", "text/csv", "text"),
    ("places.txt", b"MZ is Mozambique\n", "text/plain", "text"),
    ("a.svg", b"<svg onload='alert(1)'/>", "text/xml", "text"),
    ("page.png", b"<script>alert(1)</script>", "text/plain", "text"),
    ("a.json", b"{}", "application/json", "text"),
    ("Makefile", b"all:\n\ttrue\n", "text/plain", "text"),
]


@pytest.mark.parametrize(("name", "data", "mime_type", "kind"), TYPES, ids=[case[0] for case in TYPES])
def test_the_type_comes_from_the_bytes_which_stay_untouched(attach, name, data, mime_type, kind):
    attachment = attach(name, data)
    assert (attachment.mime_type, attachment.kind, attachment.size) == (mime_type, kind, len(data))
    assert attachment.read() == data


REFUSALS = [
    ("empty.png", b"", "is empty"),
    ("only-a-mark.txt", b"\xef\xbb\xbf", "is empty"),
    ("a.zip", files.archive("a.txt"), "does not read ZIP"),
    ("a.jpg", b"MZ\x90\0" + bytes(64), "does not read EXE"),
    ("noise.bin", random.Random(1).randbytes(4000), "neither plain text"),
    ("cut.png", files.image("PNG", (600, 400))[:-200], "damaged"),
    ("cut.jpg", files.sideways_photo()[:2000], "damaged"),
    ("huge.png", files.image("PNG", (9000, 9000), 0, "1"), "more than 80 million pixels"),
]


@pytest.mark.parametrize(("name", "data", "cause"), REFUSALS, ids=[case[0] for case in REFUSALS])
def test_a_refusal_names_its_cause_and_stores_nothing(attach, stored_files, name, data, cause):
    with pytest.raises(ValidationError, match=cause):
        attach(name, data)
    assert stored_files() == []


@pytest.mark.parametrize(
    ("limit", "start", "cause"),
    [("FILE_BYTES", b"OggS\0", "A file can"), ("PDF_BYTES", files.PDF, "PDFs of"), ("TEXT_FILE_BYTES", b"", "A text")],
)
def test_a_file_may_be_exactly_as_large_as_its_limit(attach, monkeypatch, limit, start, cause):
    monkeypatch.setattr(limits, limit, limits.MEGABYTE)
    data = start.ljust(limits.MEGABYTE, b"x")
    assert attach("a", data).size == limits.MEGABYTE
    with pytest.raises(ValidationError, match=f"{cause}.* at most 1 MB"):
        attach("a", data + b"x")


def thumbnail_of(client, attachment):
    return Image.open(io.BytesIO(client.get(f"{attachment.get_absolute_url()}thumbnail/").content))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_a_sideways_photo_is_upright_and_its_thumbnail_has_no_metadata(attach, signed_in, format):
    photo = attach("photo", files.sideways_photo(format))
    thumbnail = thumbnail_of(signed_in, photo)
    assert (photo.width, photo.height) == (400, 800)
    assert thumbnail.size == (160, 320)
    red, _, blue = thumbnail.getpixel((140, 20))
    assert red > 200 > 50 > blue
    assert not {"exif", "xmp", "icc_profile"} & set(thumbnail.info)


@pytest.mark.parametrize(
    ("format", "mode", "color"),
    [("PNG", "I;16", 128 * 256), ("JPEG", "CMYK", (0, 0, 0, 127)), ("PNG", "LA", (128, 255)), ("GIF", "L", 128)],
)
def test_a_thumbnail_keeps_its_brightness_in_any_colour_mode(attach, signed_in, format, mode, color):
    thumbnail = thumbnail_of(signed_in, attach("grey", files.image(format, (700, 700), color, mode)))
    assert thumbnail.convert("L").getpixel((5, 5)) == pytest.approx(128, abs=3)
