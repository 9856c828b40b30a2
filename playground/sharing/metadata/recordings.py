"""Blanking the metadata of MP4, QuickTime and WAV files in place. Nothing moves, so their offsets stay right."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from mmap import mmap

# What playing needs. Any other box at these levels is blanked, whatever a camera has invented.
_KEPT = {
    b"": {b"ftyp", b"moov", b"mdat", b"moof", b"mfra", b"sidx", b"styp"},
    b"moov": {b"mvhd", b"trak", b"mvex", b"iods"},
    b"trak": {b"tkhd", b"edts", b"mdia", b"tapt"},
}
_KEPT_CHUNKS = (b"fmt ", b"fact", b"data")
_BLANKED_AT_ONCE = 1024 * 1024


@dataclass(frozen=True)
class Box:
    kind: bytes
    start: int
    body: int
    end: int


def blank_movie(data: mmap) -> None:
    """Raises ValueError, KeyError or struct.error for a file that it cannot vouch for."""
    whole = Box(b"", 0, 0, len(data))
    movie = _parts(data, whole)[b"moov"]
    for track in [box for box in _boxes(data, movie) if box.kind == b"trak"]:
        media = _parts(data, _parts(data, track)[b"mdia"])
        handler = media[b"hdlr"].body + 8
        if data[handler : handler + 4] in (b"vide", b"soun"):
            continue
        # Phones, drones and action cameras record a position for every moment, in a track of its own.
        if b"mvex" in _parts(data, movie):
            raise ValueError("The track's samples are spread over fragments.")
        for start, end in _chunks(data, _parts(data, _parts(data, media[b"minf"])[b"stbl"])):
            _zero(data, start, end)
        _free(data, track)
    _keep_only_needed(data, whole)


def blank_wav(data: mmap) -> None:
    position = 12
    while position + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, position)
        if kind == b"data" and size == 0:
            return  # Written as a stream: the samples run to the end.
        if kind not in _KEPT_CHUNKS:
            data[position : position + 4] = b"JUNK"
            _zero(data, position + 8, min(position + 8 + size, len(data)))
        position += 8 + size + size % 2


def _keep_only_needed(data: mmap, parent: Box) -> None:
    for box in _boxes(data, parent):
        if box.kind not in _KEPT[parent.kind]:
            _free(data, box)
        elif box.kind in _KEPT:
            _keep_only_needed(data, box)


def _boxes(data: mmap, parent: Box) -> Iterator[Box]:
    start = parent.body
    while start + 8 <= parent.end:
        size, kind = struct.unpack_from(">I4s", data, start)
        body = start + 8
        if size == 1:
            size, body = struct.unpack_from(">Q", data, body)[0], body + 8
        end = start + size if size else parent.end
        if not body <= end <= parent.end:
            raise ValueError("A box does not fit in its parent.")
        yield Box(kind, start, body, end)
        start = end


def _parts(data: mmap, parent: Box) -> dict[bytes, Box]:
    return {box.kind: box for box in _boxes(data, parent)}


def _chunks(data: mmap, tables: dict[bytes, Box]) -> Iterator[tuple[int, int]]:
    """Where a track's samples lie in the file."""
    offsets = _rows(data, tables[b"co64"], ">Q") if b"co64" in tables else _rows(data, tables[b"stco"], ">I")
    counts = {first_chunk: count for first_chunk, count, _ in _rows(data, tables[b"stsc"], ">III")}
    (fixed_size,) = struct.unpack_from(">I", data, tables[b"stsz"].body + 4)
    sizes = [size for (size,) in _rows(data, tables[b"stsz"], ">I", header=12)]
    sample = count = total = 0
    for number, (offset,) in enumerate(offsets, start=1):
        count = counts.get(number, count)
        length = fixed_size * count or sum(sizes[sample : sample + count])
        sample, total = sample + count, total + length
        if max(offset + length, total) > len(data):
            raise ValueError("The samples do not fit in the file.")
        yield offset, offset + length


def _rows(data: mmap, table: Box, layout: str, header: int = 8) -> Iterator[tuple[int, ...]]:
    return struct.iter_unpack(layout, data[table.body + header : table.end])


def _free(data: mmap, box: Box) -> None:
    data[box.start + 4 : box.start + 8] = b"free"
    _zero(data, box.body, box.end)


def _zero(data: mmap, start: int, end: int) -> None:
    for offset in range(start, end, _BLANKED_AT_ONCE):
        length = min(_BLANKED_AT_ONCE, end - offset)
        data[offset : offset + length] = bytes(length)
