import io
import struct
import wave

import pytest

from playground.files.store import store_generated
from playground.files.wav import with_true_length
from tests.support import files

# Values of ITU-T G.711, scaled to 16 bits.
KNOWN = {
    "audio/alaw": {0xD5: 8, 0x55: -8, 0xAA: 32256, 0x2A: -32256, 0x00: -5504, 0x80: 5504, 0xFF: 848},
    "audio/mulaw": {0xFF: 0, 0x7F: 0, 0x80: 32124, 0x00: -32124, 0xFE: 8, 0xEF: 132, 0x70: -120},
}


@pytest.mark.parametrize("mime_type", KNOWN)
@pytest.mark.parametrize(("parameters", "layout"), [("", (8000, 1)), (";rate=16000;channels=2", (16000, 2))])
def test_companded_audio_is_served_as_its_known_samples(owner, signed_in, mime_type, parameters, layout):
    attachment = store_generated(owner.pk, bytes(range(256)), mime_type + parameters)
    response = signed_in.get(attachment.get_absolute_url())
    with wave.open(io.BytesIO(response.content)) as sound:
        assert (sound.getframerate(), sound.getnchannels()) == layout
        samples = struct.unpack("<256h", sound.readframes(256))
    assert {code: samples[code] for code in KNOWN[mime_type]} == KNOWN[mime_type]
    assert (response["Content-Type"], response["Content-Disposition"][-5:]) == ("audio/wav", '.wav"')


def test_any_range_of_companded_audio_is_that_part_of_the_whole(owner, signed_in):
    url = store_generated(owner.pk, bytes(range(50)), "audio/mulaw").get_absolute_url()
    whole = signed_in.get(url).content
    for first, last in [(0, 3), (43, 44), (44, 44), (45, 45), (45, 50), (46, 51), (100, 999), (143, 143)]:
        assert signed_in.get(url, headers={"Range": f"bytes={first}-{last}"}).content == whole[first : last + 1]


def test_a_streamed_wav_gets_its_true_length_and_a_whole_one_is_left_alone():
    assert with_true_length(files.wav(1) + bytes(16000)) == files.wav(2)
    assert with_true_length(files.wav(1)) == files.wav(1)
    assert with_true_length(b"RIFF") == b"RIFF"


@pytest.mark.parametrize(
    ("mime_type", "noun", "extension"),
    [
        ("application/pdf", "document", "pdf"),
        ("text/csv; charset=utf-8", "document", "csv"),
        ("application/zip", "document", "zip"),
        ("audio/mp3", "audio", "mp3"),
        ("audio/L16;rate=24000", "audio", "wav"),
        ("video/mov", "video", "mov"),
        ("../../x", "document", "bin"),
    ],
)
def test_generated_media_is_named_for_what_it_is(owner, stored_files, mime_type, noun, extension):
    assert store_generated(owner.pk, b"a", mime_type).name == f"{noun}-e8b7be43.{extension}"
