import asyncio
import json

from playground.core.live import layer
from playground.runs import broadcast, pace
from playground.runs.audiences import AUTHOR
from playground.runs.events import Event, EventKind, Progress
from playground.runs.models import Run
from playground.runs.scene import Scene
from tests.support.upstream import chunk


async def test_a_burst_is_drawn_a_slice_at_a_time_and_whole_even_if_nothing_follows(monkeypatch):
    monkeypatch.setattr(broadcast, "CHARACTERS_PER_PATCH", 1000)
    monkeypatch.setattr(pace, "PATCH_EVERY_SECONDS", 0)
    words = [f"word{number}." for number in range(500)]
    progress, channel = Progress("generate"), await layer().new_channel()
    sender = broadcast.Broadcast(1, lambda: Scene(Run(pk=1), progress.fold.reply, {}, is_running=True))
    await layer().group_add(broadcast.audience_group(1, AUTHOR), channel)
    await sender.send_snapshot(AUTHOR, channel)
    await layer().receive(channel)

    burst = chunk("\n\n".join(words), {"somethingNew": {}})
    progress.apply(Event(0, EventKind.RECEIVED, json.dumps(burst)))
    sender.note_change()
    patches = []
    async with asyncio.timeout(30):
        while words[-1] not in "".join(patches):
            patches.append((await layer().receive(channel))["text"])
    sender._pacing.cancel()
    await layer().group_discard(broadcast.audience_group(1, AUTHOR), channel)

    assert len(patches) == 5
    assert "".join(patches).count("<p>") >= len(words)


def test_reading_pauses_only_among_many_replies_and_never_for_long(monkeypatch):
    monkeypatch.setattr(pace, "watched", set(range(pace.FEW_REPLIES)))
    assert pace.pause_seconds() == 0
    for count in (pace.FEW_REPLIES + 1, 1000):
        monkeypatch.setattr(pace, "watched", set(range(count)))
        assert pace.PATCH_EVERY_SECONDS <= pace.pause_seconds() <= pace.LONGEST_PAUSE_SECONDS
