import base64
import json

import pytest

from playground.gemini.protocols import ADAPTERS
from playground.runs.events import Event, EventKind, Progress
from playground.runs.media import ReplyMedia
from playground.runs.models import Run, Thread, Turn
from tests.support import files
from tests.support.upstream import chunk

L16 = "audio/L16;codec=pcm;rate=24000"
SENT, RESUMED, REFUSED = (Event(0, kind) for kind in (EventKind.SENT, EventKind.RESUMED, EventKind.REFUSED))


@pytest.fixture
def run(owner, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    turn = Turn.objects.create(thread=Thread.objects.create(), role="model")
    return Run.objects.create(turn=turn, user=owner, settings={}, request={})


def restarted(run, protocol="generate"):
    media = ReplyMedia(run, ADAPTERS[protocol])
    media.load()
    return media


def part(data, mime_type):
    return {"inlineData": {"mimeType": mime_type, "data": base64.b64encode(data).decode()}}


def received(response):
    return Event(0, EventKind.RECEIVED, json.dumps(response))


def piece(data, mime_type=L16):
    return received(chunk(part(data, mime_type)))


def heard(media, events, protocol="generate"):
    progress = Progress(protocol)
    for event in media.gather_audio(events):
        progress.apply(event)
    return [media.files[block.attachment_id].read() for block in progress.fold.reply.leading.blocks]


def test_the_same_bytes_are_stored_once_even_across_a_restart(run):
    first, second = (chunk(part(files.image(), "image/png")) for _ in range(2))
    ReplyMedia(run, ADAPTERS["generate"]).store(first, is_streamed=True)
    restarted(run).store(second, is_streamed=False)
    assert first == second == chunk({"inlineData": {"mimeType": "image/png", "data": reference_in(run)}})


def reference_in(run):
    return {"attachment": str(run.turn.files.get().attachment_id)}


@pytest.mark.parametrize("mime_type", ["image/png", L16])
def test_a_reference_that_the_upstream_made_up_does_not_stand(run, mime_type):
    media, holder = restarted(run), {"mimeType": mime_type, "data": {"attachment": "another"}}
    assert media.needs_storing(chunk({"inlineData": holder}), is_streamed=True)
    media.store(chunk({"inlineData": holder}), is_streamed=True)
    assert holder["data"] == ""


def test_only_streamed_audio_waits_for_the_end(run):
    media = ReplyMedia(run, ADAPTERS["generate"])
    assert media.needs_storing(chunk(part(b"ab", L16)), is_streamed=False)
    assert not media.needs_storing(chunk("Text"), is_streamed=True)
    assert not media.has_loose_audio
    assert not media.needs_storing(chunk(part(b"ab", L16)), is_streamed=True)
    assert media.has_loose_audio
    assert media.gather_audio([SENT, received(chunk("Text"))]) is None


@pytest.mark.parametrize(
    ("events", "clips"),
    [
        ([piece(b"a"), piece(b"bc", "audio/"), piece(b"de", "audio/l16")], [b"abcde"]),
        ([piece(bytes(2)), piece(bytes(2)), piece(b"ab")], [bytes(4) + b"ab"]),
        ([piece(b"ab"), piece(b"cd", "audio/l16;rate=8000"), piece(b"ef", "audio/")], [b"ab", b"cdef"]),
        ([piece(files.wav(1), "audio/wav"), piece(files.wav(2), "audio/wav")], [files.wav(1), files.wav(2)]),
        ([piece(files.wav(1), "audio/wav"), piece(bytes(16000), "audio/")], [files.wav(2)]),
        ([piece(b"ab"), SENT, piece(b"cd")], [b"abcd"]),
        ([piece(b"ab"), REFUSED, SENT, piece(b"cd")], [b"cd"]),
        ([piece(b"ab"), REFUSED], [b"ab"]),
    ],
    ids=["pieces", "silence", "another rate", "two files", "wav", "continued", "retried", "cut"],
)
def test_pieces_are_joined_into_their_files(run, events, clips):
    assert heard(restarted(run), [SENT, *events]) == clips


def step(*pieces, index=0, start=True):
    opening = {"event_type": "step.start", "index": index, "step": {"type": "model_output"}}
    deltas = ({"type": "audio", "mime_type": "audio/l16", "data": base64.b64encode(each).decode()} for each in pieces)
    events = [{"event_type": "step.delta", "index": index, "delta": delta} for delta in deltas]
    return [received(event) for event in [opening] * start + events]


@pytest.mark.parametrize(
    "afterwards",
    [
        step(b"ef", start=False),
        step(b"ab", b"cd", b"ef"),
        step(b"abc", b"def"),
        [*step(b"ab"), RESUMED, *step(b"ab", b"cd", b"ef")],
    ],
    ids=["from the cursor", "from the start", "cut differently", "twice"],
)
def test_a_resumed_stream_does_not_double_its_audio(run, afterwards):
    events = [SENT, *step(b"ab", b"cd"), RESUMED, *afterwards]
    assert heard(restarted(run, "interactions"), events, "interactions") == [b"abcdef"]
