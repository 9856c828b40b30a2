import json

import pytest

from playground.files.store import store_generated
from playground.gemini.media import reference_to
from playground.gemini.prompts import Result, prompt_content
from playground.presenting import steps
from playground.runs.audiences import Audience
from playground.runs.events import Event, EventKind, pack
from playground.runs.models import EventLog, Run, Turn, TurnFile
from playground.runs.transcript import stored_reply
from tests.support import interactions
from tests.support.files import image
from tests.support.shared_conversation import add_prompt, add_reply
from tests.support.upstream import chunk, error


@pytest.fixture
def recorded(shared, owner):
    """Stores a reply from (time, response or kind of event) pairs."""

    def record(*timed, **fields):
        responses = [what for _, what in timed if isinstance(what, dict)]
        reply = add_reply(add_prompt(shared.thread, shared.reply, owner), *responses, total_ms=timed[-1][0], **fields)
        events = [Event(0, EventKind.SENT)]
        for at, what in timed:
            events.append(Event(at, EventKind.RECEIVED, json.dumps(what)) if what in responses else Event(at, *what))
        EventLog.objects.filter(pk=reply.pk).update(packed=pack(events))
        return reply

    return record


@pytest.fixture
def step(shared, stage):
    def load(turn, query="", tip=None):
        return shared.as_viewer.get(f"{stage}{(tip or turn).pk}/steps/{turn.pk}{query}").json()

    return load


def times(step):
    return [at for at, _ in step["replay"]["frames"]]


def test_a_replay_keeps_the_recorded_pace_and_ends_as_the_stored_reply(recorded, step):
    reply = recorded(
        (400, chunk("One")), (410, chunk(" two")), (900, chunk(" three")), (1500, chunk("!", finish="STOP"))
    )
    loaded = step(reply)
    assert times(loaded) == [410, 900, 1500]
    first, second, _ = (json.dumps(ops) for _, ops in loaded["replay"]["frames"])
    assert "One two" in first
    assert "three" in second
    assert "One" not in second + loaded["replay"]["start"]
    assert loaded["html"] == stored_reply(Run.objects.get(pk=reply.pk), Audience("link", shows_thinking=False))


def test_long_silences_and_retries_are_shortened(recorded, step):
    refusal = (EventKind.REFUSED, json.dumps(error(503, "UPSTREAMWORDS")))
    reply = recorded(
        (100, refusal), (9000, (EventKind.SENT,)), (9500, chunk("A")), (600_000, chunk("B", finish="STOP"))
    )
    assert times(step(reply)) == [2000, 4000]
    assert "UPSTREAMWORDS" not in json.dumps(step(reply))


def test_thinking_is_in_no_byte_unless_switched_on_and_its_time_is_not_waited_out(recorded, step):
    thoughts = [(at, chunk({"text": "PONDER ", "thought": True})) for at in range(1000, 10_000, 1000)]
    reply = recorded(*thoughts, (10_000, chunk("Yes", finish="STOP")))
    assert "PONDER" in json.dumps(step(reply, "?thinking=1")["replay"])
    assert step(reply, "?thinking=1")["replay"]["answer_ms"] == 10_000
    assert "PONDER" not in json.dumps(step(reply))
    assert step(reply)["replay"]["answer_ms"] == 2000


def test_a_resumed_background_run_replays_its_text_once(recorded, step):
    begun = [interactions.created(), interactions.start(0), interactions.delta(0, "Alpha ")]
    rest = [interactions.delta(0, "omega"), interactions.stop(0), interactions.completed()]
    timed = [*((100, each) for each in begun), (500, (EventKind.RESUMED,))]
    timed += [*((600, each) for each in begun), *((900, each) for each in rest)]
    reply = recorded(*timed, protocol="interactions", is_background=True)
    frames = step(reply)["replay"]["frames"]
    assert "Alpha" in json.dumps(frames[0])
    assert "omega" in json.dumps(frames[-1])
    assert all(json.dumps(frame).count("Alpha") <= 1 for frame in frames)


def test_a_reply_with_a_missing_or_damaged_log_is_shown_whole(recorded, step):
    missing, damaged = recorded((100, chunk("Whole", finish="STOP"))), recorded((100, chunk("Whole", finish="STOP")))
    EventLog.objects.filter(pk=missing.pk).delete()
    EventLog.objects.filter(pk=damaged.pk).update(packed=b"damaged")
    for loaded in (step(missing), step(damaged)):
        assert loaded["replay"] is None
        assert "Whole" in loaded["html"]


def test_results_show_in_their_call_and_are_no_step(shared, stage, owner, recorded, step):
    call = recorded(
        (100, chunk({"functionCall": {"name": "weather", "args": {}}}, finish="STOP")), status="needs-action"
    )
    assert "drizzle" not in step(call)["html"]
    content = prompt_content("", [], [Result(0, "weather", None, {"sky": "drizzle"})])
    results = Turn.objects.create(
        thread=shared.thread, parent=call, author=owner, role="user", content=content, is_mocked=True
    )
    answer = add_reply(results)
    assert "drizzle" in step(call, tip=answer)["html"]
    outline = shared.as_viewer.get(f"{stage}{call.pk}/outline").json()["outline"]
    assert [each["id"] for each in outline] == [shared.prompt.pk, shared.reply.pk, call.parent_id, call.pk, answer.pk]
    assert outline[-1]["shown"] == [call.parent_id, call.pk, answer.pk]


def test_media_is_replayed_and_served_beside_the_page(shared, stage, owner, recorded, step, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    picture, unrelated = (store_generated(owner.pk, image(color=each), "image/png") for each in ("red", "blue"))
    reply = recorded((700, chunk({"inlineData": {"mimeType": "image/png", "data": reference_to(picture.pk)}})))
    TurnFile.objects.create(turn=reply, attachment=picture)
    assert f'"files/{picture.pk}' in step(reply)["replay"]["frames"][0][1][-1][-1]
    assert shared.as_viewer.get(f"{stage}files/{picture.pk}").status_code == 200
    assert shared.as_viewer.get(f"{stage}files/{unrelated.pk}").status_code == 404


def test_a_replay_is_drawn_once_and_grows_in_line_with_its_reply(recorded, step, monkeypatch):
    def size(count):
        reply = recorded(*((60 * each, chunk(f"word {each} **and** more ")) for each in range(count)))
        return reply, len(json.dumps(step(reply)))

    (_, short), (reply, long) = size(100), size(400)
    assert long < 4.5 * short
    monkeypatch.delattr(steps, "entries_of")
    assert len(times(step(reply))) == 400


def test_only_those_who_may_edit_are_offered_a_question_and_only_the_owner_a_link(shared, stage):
    for words in ("Ask live", "Follow along</button>"):
        assert words in shared.as_owner.get(stage).text
        assert words not in shared.as_viewer.get(stage).text
