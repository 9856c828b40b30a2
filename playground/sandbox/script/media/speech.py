"""Speech as tones: a note for each word, at a pitch that depends on the voice."""

import io
import math
import re
import struct
import wave
from collections.abc import Callable, Iterator

from playground.sandbox.script.check_question import VOICES
from playground.sandbox.script.pieces import Media, Piece
from playground.sandbox.script.question import Question, Voice

NOTE_SECONDS = 0.2
MIN_NOTES, MAX_NOTES = 5, 16
CHUNKS_A_SECOND = 12.5
TOKENS_A_CHUNK = 2
LOUDNESS = 9_000
LOWEST_PITCH = 196
MELODY = (1, 9 / 8, 5 / 4, 3 / 2)
DEFAULT_VOICE = "kore"
WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


def speak(question: Question, encoding: str) -> list[Piece]:
    """`encoding` is wav, l16, alaw or mulaw. Only a stream of headerless audio comes in chunks."""
    rate = question.directive.hz or (8_000 if encoding.endswith("law") else 24_000)
    channels = question.directive.channels or 1
    pitches = list(_pitches(question.text, question.output.voices or (Voice(""),)))[:MAX_NOTES]
    pitches += pitches[-1:] * (MIN_NOTES - len(pitches))
    encode = ENCODERS[encoding]
    frames = [encode(sample) * channels for pitch in pitches for sample in _note(pitch, rate)]
    step = round(rate / CHUNKS_A_SECOND)
    chunks = [b"".join(frames[start : start + step]) for start in range(0, len(frames), step)]
    tokens = TOKENS_A_CHUNK
    if encoding == "wav" or not question.streamed:
        tokens *= len(chunks)
        chunks = [_wav(b"".join(chunks), rate, channels) if encoding == "wav" else b"".join(chunks)]
    return [
        Piece("media", "", tokens, media=Media("audio", f"audio/{encoding}", chunk, rate, channels)) for chunk in chunks
    ]


def _pitches(text: str, voices: tuple[Voice, ...]) -> Iterator[float]:
    """A speaker's name and a colon hand the notes over to that speaker's voice."""
    voice = voices[0]
    for turn in re.split(r"\n|(?<=[.!?。！？])", text):
        voice = next((v for v in voices if v.speaker and re.match(rf"\s*{re.escape(v.speaker)}[:：]", turn)), voice)
        base = LOWEST_PITCH * 2 ** (VOICES.index(voice.name.lower() or DEFAULT_VOICE) / 18)
        for word in WORD.findall(turn)[: MAX_NOTES // len(voices)]:
            yield base * MELODY[ord(word[0]) % len(MELODY)]
    yield base


def _note(pitch: float, rate: int) -> Iterator[int]:
    length = round(NOTE_SECONDS * rate)
    for index in range(length):
        yield round(LOUDNESS * math.sin(math.pi * index / length) * math.sin(math.tau * pitch * index / rate))


def _alaw(sample: int) -> bytes:
    """G.711: a sign, a segment of three bits and a step of four, with every other bit inverted."""
    magnitude = (sample if sample >= 0 else ~sample) >> 4
    segment = max(magnitude.bit_length() - 4, 0)
    step = magnitude >> max(segment - 1, 0) & 0xF
    return bytes([((sample >= 0) << 7 | segment << 4 | step) ^ 0x55])


def _mulaw(sample: int) -> bytes:
    """G.711: as A-law, with a bias added and every bit inverted."""
    magnitude = abs(sample) + 0x84
    segment = magnitude.bit_length() - 8
    return bytes([((sample < 0) << 7 | segment << 4 | magnitude >> (segment + 3) & 0xF) ^ 0xFF])


_linear = struct.Struct("<h").pack
ENCODERS: dict[str, Callable[[int], bytes]] = {"wav": _linear, "l16": _linear, "alaw": _alaw, "mulaw": _mulaw}


def _wav(frames: bytes, rate: int, channels: int) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((channels, 2, rate, 0, "NONE", ""))
        writer.writeframes(frames)
    return file.getvalue()
