"""Speech models send bare samples, which no browser plays until they are a WAV file."""

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from playground.files.media_types import essence_of

SAMPLE_BYTES = 2
SPEECH_RATE = 24_000
TELEPHONE_RATE = 8_000
Law = Callable[[int], int]


def _a_law(code: int) -> int:
    """The 16-bit sample that a byte stands for, by ITU-T G.711."""
    code ^= 0x55
    segment, step = code >> 4 & 7, (code & 15) << 4
    magnitude = (step + 0x108) << (segment - 1) if segment else step + 8
    return magnitude if code & 0x80 else -magnitude


def _mu_law(code: int) -> int:
    code ^= 0xFF
    magnitude = ((((code & 15) << 3) + 0x84) << (code >> 4 & 7)) - 0x84
    return -magnitude if code & 0x80 else magnitude


LAWS: dict[str, Law | None] = {"audio/l16": None, "audio/pcm": None, "audio/alaw": _a_law, "audio/mulaw": _mu_law}


@dataclass(frozen=True)
class Samples:
    """Stored samples, seen as a 16-bit WAV file of which any part can be read."""

    read_stored: Callable[[range], bytes]
    stored_size: int
    mime_type: str

    @property
    def size(self) -> int:
        return len(self._header) + self._data_size

    def read(self, span: range) -> bytes:
        header, law = self._header, self._law
        start, stop = (max(at - len(header), 0) for at in (span.start, span.stop))
        if law is None:
            return header[span.start : span.stop] + self.read_stored(range(start, stop))
        samples = _expand(self.read_stored(range(start // 2, (stop + 1) // 2)), law)
        return header[span.start : span.stop] + samples[start % 2 :][: stop - start]

    @property
    def _law(self) -> Law | None:
        return LAWS[essence_of(self.mime_type)]

    @property
    def _data_size(self) -> int:
        return self.stored_size * (SAMPLE_BYTES if self._law else 1)

    @property
    def _header(self) -> bytes:
        rate = _parameter(self.mime_type, r"rate=([1-9]\d{0,5})\b", TELEPHONE_RATE if self._law else SPEECH_RATE)
        channels = _parameter(self.mime_type, r"channels=([1-8])\b", 1)
        frame = channels * SAMPLE_BYTES
        # The `wave` module writes a header only around samples that are in memory.
        layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, channels, rate, rate * frame, frame, SAMPLE_BYTES * 8)
        chunks = b"WAVE" + layout + struct.pack("<4sI", b"data", self._data_size)
        return struct.pack("<4sI", b"RIFF", len(chunks) + self._data_size) + chunks


def has_header(start: bytes) -> bool:
    return start.startswith(b"RIFF")


def is_bare(mime_type: str, start: bytes) -> bool:
    return essence_of(mime_type) in LAWS and not has_header(start)


def with_true_length(wav: bytes) -> bytes:
    """A streamed file's header is written before its length is known, and players stop where it says."""
    at = len(b"RIFF....WAVE")
    while at + 8 <= len(wav):
        name, size = struct.unpack_from("<4sI", wav, at)
        at += 8
        if name == b"data":
            if size + size % 2 + at <= len(wav) == struct.unpack_from("<I", wav, 4)[0] + 8:
                return wav
            whole, rest = struct.pack("<I", len(wav) - 8), struct.pack("<I", len(wav) - at)
            return wav[:4] + whole + wav[8 : at - 4] + rest + wav[at:]
        at += size + size % 2
    return wav


def _expand(codes: bytes, law: Law) -> bytes:
    samples = bytearray(len(codes) * SAMPLE_BYTES)
    table = _table(law)
    for byte in range(SAMPLE_BYTES):
        samples[byte::SAMPLE_BYTES] = codes.translate(table[byte::SAMPLE_BYTES])
    return bytes(samples)


@cache
def _table(law: Law) -> bytes:
    return struct.pack("<256h", *map(law, range(256)))


def _parameter(mime_type: str, pattern: str, default: int) -> int:
    match = re.search(pattern, mime_type, re.IGNORECASE)
    return int(match[1]) if match else default
