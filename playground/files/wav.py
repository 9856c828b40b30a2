"""Speech models send bare samples, which no browser plays without a WAV header."""

import re
import struct

from playground.files.media_types import essence_of

SAMPLE_TYPES = ("audio/l16", "audio/pcm")
SAMPLE_BYTES = 2
DEFAULT_RATE = 24_000


def missing_header(mime_type: str, first_bytes: bytes, size: int) -> bytes:
    """What must come before the stored bytes for them to play. Empty for everything but bare 16-bit samples."""
    if essence_of(mime_type) not in SAMPLE_TYPES or first_bytes.startswith(b"RIFF"):
        return b""
    rate = _parameter(mime_type, r"rate=([1-9]\d{0,5})\b", DEFAULT_RATE)
    channels = _parameter(mime_type, r"channels=([1-8])\b", 1)
    frame = channels * SAMPLE_BYTES
    # The `wave` module writes a header only around samples that are in memory.
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, channels, rate, rate * frame, frame, SAMPLE_BYTES * 8)
    chunks = b"WAVE" + layout + struct.pack("<4sI", b"data", size)
    return struct.pack("<4sI", b"RIFF", len(chunks) + size) + chunks


def _parameter(mime_type: str, pattern: str, default: int) -> int:
    match = re.search(pattern, mime_type, re.IGNORECASE)
    return int(match[1]) if match else default
