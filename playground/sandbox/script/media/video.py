"""A two-second WebM. A lossy WebP holds one VP8 key frame, so Pillow is the only encoder that it needs."""

import io
import struct
from random import Random

from PIL import Image

from playground.sandbox.script.media.pictures import BALLOONS, labelled, landscape, picture_size, with_balloon
from playground.sandbox.script.question import Output

FRAMES = 20
FRAME_MILLISECONDS = 100
WEBP_HEADER_BYTES = 20
# The ids of the Matroska elements.
EBML, DOC_TYPE, SEGMENT = "1a45dfa3", "4282", "18538067"
INFO, TIMESTAMP_SCALE, DURATION = "1549a966", "2ad7b1", "4489"
TRACKS, TRACK, NUMBER, UID, TYPE, CODEC = "1654ae6b", "ae", "d7", "73c5", "83", "86"
VIDEO, WIDTH, HEIGHT = "e0", "b0", "ba"
CLUSTER, TIMESTAMP, BLOCK = "1f43b675", "e7", "a3"
FIRST_TRACK, KEY_FRAME = 0x81, 0x80


def new_video(output: Output, random: Random) -> bytes:
    width, height = picture_size(Output(aspect_ratio=output.aspect_ratio, image_size="512"), (16, 9))
    scene, colour = landscape((width, height), random), random.choice(BALLOONS)
    blocks = []
    for index in range(FRAMES):
        progress = index / FRAMES
        frame = labelled(with_balloon(scene, 0.2 + 0.6 * progress, 0.4 - 0.2 * progress, colour), "Simulated video")
        header = struct.pack("!BhB", FIRST_TRACK, index * FRAME_MILLISECONDS, KEY_FRAME)
        blocks.append(_element(BLOCK, header, _key_frame(frame)))
    duration = _element(DURATION, struct.pack("!d", FRAMES * FRAME_MILLISECONDS))
    size = _element(VIDEO, _number(WIDTH, width), _number(HEIGHT, height))
    track = _element(TRACK, _number(NUMBER, 1), _number(UID, 1), _number(TYPE, 1), _element(CODEC, b"V_VP8"), size)
    return _element(EBML, _element(DOC_TYPE, b"webm")) + _element(
        SEGMENT,
        _element(INFO, _number(TIMESTAMP_SCALE, 1_000_000), duration),
        _element(TRACKS, track),
        _element(CLUSTER, _number(TIMESTAMP, 0), *blocks),
    )


def _key_frame(frame: Image.Image) -> bytes:
    file = io.BytesIO()
    frame.save(file, "WEBP", quality=70, method=0)
    return file.getvalue()[WEBP_HEADER_BYTES:]


def _element(name: str, *children: bytes) -> bytes:
    body = b"".join(children)
    # The set bit says that the length takes four bytes.
    return bytes.fromhex(name) + (1 << 28 | len(body)).to_bytes(4, "big") + body


def _number(name: str, value: int) -> bytes:
    return _element(name, value.to_bytes(4, "big"))
