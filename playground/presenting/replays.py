"""A stored reply's event log as timed patches, made by the fold and the renderer that showed it live."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from playground.files.models import Attachment
from playground.runs.audiences import Audience
from playground.runs.events import Event, Progress
from playground.runs.live_view import LiveView, Op
from playground.runs.models import Run
from playground.runs.scene import Scene

FRAME_MS = 50
LONGEST_SILENCE_MS = 2000
LAST_FRAME_MS = 300
# Patches add up to a few times the log. Only a log that redraws its reply over and over gets near this.
PATCH_CHARACTERS_PER_LOGGED = 20
SPARE_PATCH_CHARACTERS = 100_000


@dataclass
class Replay:
    start: str
    """The reply before anything has come."""
    frames: list[tuple[int, list[Op]]] = field(default_factory=list)
    answer_ms: int = 0
    """When the answer begins. Positions count from here, so screens with and without thinking stay together."""
    end_ms: int = 0


def replay_of(run: Run, events: Sequence[Event], files: Mapping[str, Attachment], audience: Audience) -> Replay:
    progress, view = Progress(run.turn.protocol), LiveView(audience, lambda: False)

    def scene() -> Scene:
        return Scene(run, progress.fold.reply, files, True, progress.first_answer_ms, audience=audience)

    replay = Replay(view.snapshot(scene()))
    room = SPARE_PATCH_CHARACTERS + PATCH_CHARACTERS_PER_LOGGED * sum(len(event.text) for event in events)
    recorded_ms = played_ms = 0
    for moment in _moments(events):
        had_answer = progress.first_answer_ms is not None
        for event in moment:
            progress.apply(event)
        if ops := view.advance(scene()):
            if (room := room - len(json.dumps(ops))) < 0:
                break
            played_ms += _shortened(moment[-1].at_ms - recorded_ms)
            recorded_ms = moment[-1].at_ms
            replay.frames.append((played_ms, ops))
        if not had_answer:
            replay.answer_ms = played_ms
    replay.end_ms = played_ms + min(_shortened((run.total_ms or 0) - recorded_ms), LAST_FRAME_MS)
    return replay


def _moments(events: Sequence[Event]) -> Iterator[list[Event]]:
    """Events that came too close together to be told apart."""
    moment: list[Event] = []
    for event in events:
        if moment and not 0 <= event.at_ms - moment[0].at_ms < FRAME_MS:
            yield moment
            moment = []
        moment.append(event)
    if moment:
        yield moment


def _shortened(silence_ms: int) -> int:
    return min(max(silence_ms, 0), LONGEST_SILENCE_MS)
