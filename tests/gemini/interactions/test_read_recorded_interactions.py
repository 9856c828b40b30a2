import json
from random import Random

from playground.gemini.prompts import Result
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Media, Status
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from tests.support.interactions import INTERACTIONS, user
from tests.support.recordings import ENTRIES, as_shown, cut_at_random, each_recording, play

STATUSES = {"completed": Status.COMPLETE, "requires_action": Status.NEEDS_ACTION, "incomplete": Status.TRUNCATED}


async def played_from(*pieces, **options):
    played = await play(*pieces, protocol="interactions", **options)
    played.fold.conclude()
    return played


def signatures_in(steps):
    return [step["signature"] for step in steps if step.get("signature")]


@each_recording(lambda entry: entry["protocol"] == "interactions")
async def test_a_recording_reads_as_expected_however_it_is_cut(recordings, entry):
    body, expected = (recordings / entry["file"]).read_bytes(), entry["expected"]
    for pieces in ([body], cut_at_random(body, Random(entry["file"]))):
        played = await played_from(*pieces, status=entry["http_status"])
        fold, usage = played.fold, expected["usage"]
        blocks = fold.reply.leading.blocks if fold.reply.leading else []
        assert played.text == expected["text"]
        assert (played.failure and played.failure.message) == expected["error"]
        assert fold.status(streamed=True) == STATUSES.get(expected["finish"], Status.INTERRUPTED)
        assert len(signatures_in(fold.content()["steps"])) == expected["signatures"]
        assert [block.mime_type for block in blocks if isinstance(block, Media)] == expected["media"]
        assert [(each.output, each.thinking) for each in fold.usages()] == (
            [(usage["total_output_tokens"], usage.get("total_thought_tokens", 0))] if usage else []
        )
        for candidate in fold.reply.in_order():
            assert candidate.text(is_thought=True) == expected["thought"]
            assert [{"name": c.name, "args": c.arguments} for c in candidate.calls] == expected["function_calls"]
            assert bool(candidate.grounding.citations) == ("citations" in entry["tags"])
        assert as_shown(read_reply("interactions", fold.content())) == as_shown(fold.reply)


@each_recording(lambda entry: entry["protocol"] == "interactions" and entry["previous"] and entry["request"])
async def test_a_follow_up_carries_what_the_recorded_one_did(recordings, entry):
    recorded = json.loads((recordings / entry["request"]).read_bytes())
    fold = (await played_from((recordings / entry["previous"]).read_bytes())).fold
    (new,) = recorded["input"][0]["content"]
    calls = fold.reply.leading.calls
    results = [Result(at, call.name, call.id, new["result"]) for at, call in enumerate(calls)]
    answer = Message("model", fold.content(), True, "interactions", frozenset(range(len(calls))), fold.stored().id)
    request = INTERACTIONS.build_request(Settings(), [user("First"), answer, user(new.get("text", ""), (), results)])
    assert request.body["previous_interaction_id"] == recorded["previous_interaction_id"]
    assert request.body["input"] == ([new] if calls else recorded["input"])
    assert request.replay.body["input"][1:-1] == json.loads((recordings / entry["previous"]).read_bytes())["steps"]


@each_recording(lambda entry: entry["protocol"] == "interactions" and "resumed" in entry["tags"])
async def test_a_recorded_resume_shows_its_text_once_wherever_the_first_stream_was_cut(recordings, entry):
    first, second = ((recordings / name).read_bytes() for name in (entry["previous"], entry["file"]))
    frames = first.split(b"\n\n")
    for cut in range(len(frames)):
        fold = (await play(b"\n\n".join([*frames[:cut], b""]), protocol="interactions")).fold
        fold.start_resume()
        assert (await played_from(second, fold=fold)).text == ENTRIES[entry["previous"]]["expected"]["text"]
        assert (fold.reply.revision, len(signatures_in(fold.content()["steps"]))) == (0, 1)
