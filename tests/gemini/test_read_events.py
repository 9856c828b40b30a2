import tracemalloc

import pytest

from playground.gemini import sse
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.sse import EventReader
from tests.support.recordings import byte_by_byte

STREAMS = {
    "two events": ("data: 1\n\ndata: 2\n\n", ["1", "2"]),
    "no space": ("data:1\n\n", ["1"]),
    "no last blank line": ("data: 1\n\ndata: 2\n", ["1", "2"]),
    "no last line end": ("data: 1\n\ndata: 2", ["1", "2"]),
    "several data lines": ('data: {"a":\ndata:  1}\n\n', ['{"a":\n 1}']),
    "byte order mark": ("\ufeffdata: 1\n\n", ["1"]),
    "comments and other fields": (": ping\n\nevent: x\nid: 7\nretry: 5\ndata: 1\n: ping\ndata: 2\n\n", ["1\n2"]),
    "empty events": ("\n\ndata:\n\ndata: 1\n\n\n", ["1"]),
    "Unicode separators": ('data: "a\u2028b\u2029c\x85東京😀"\n\n', ['"a\u2028b\u2029c\x85東京😀"']),
    "bare JSON": ('data: 1\n\n{\n "a": 1\n\n}\ndata: 2\n\n', ["1", '{\n "a": 1\n}', "2"]),
    "bare JSON straight after data": ("data: 1\n{}", ["1", "{}"]),
    "cut inside a field name": ("data: 1\n\ndat", ["1"]),
}


def read(*pieces):
    reader = EventReader()
    return [event for piece in pieces for event in reader.feed(piece)] + reader.close()


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n"])
@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_reads_the_same_wherever_it_is_cut(name, line_end):
    text, expected = STREAMS[name]
    body = text.replace("\n", line_end).encode()
    assert read(*byte_by_byte(body)) == expected
    for position in range(len(body) + 1):
        assert read(body[:position], b"", body[position:]) == expected


@pytest.mark.parametrize("end", [b"\n\n", b"\r\r", b"\r\n\r"])
def test_an_event_is_given_without_waiting_for_the_next_byte(end):
    assert EventReader().feed(b"data: 1" + end) == ["1"]


def test_invalid_bytes_cost_one_character():
    assert read(b"data: a\xffb\n\n") == ["a\ufffdb"]


def test_a_long_event_is_not_copied_while_it_arrives():
    reader, piece = EventReader(), b"A" * 1000
    reader.feed(b"data: ")
    tracemalloc.start()
    try:
        early = [event for _ in range(10_000) for event in reader.feed(piece)]
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert not early
    assert peak - held < 1_000_000
    assert reader.feed(b"\n\n") == ["A" * 10_000_000]


def test_the_size_limit_is_for_one_event(monkeypatch):
    monkeypatch.setattr(sse, "EVENT_BYTES", 100)
    assert read(*[b"data: 1\n\n"] * 100) == ["1"] * 100
    with pytest.raises(UpstreamError) as raised:
        read(b"data: ", *[b"A"] * 100)
    assert raised.value.failure.kind == Kind.UNREADABLE
