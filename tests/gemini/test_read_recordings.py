import base64
import json
from random import Random

import pytest

from playground.gemini.errors import Kind
from playground.gemini.extra import field_of
from playground.gemini.reply import Call, Candidate, Media, Status
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage
from tests.support.recordings import ADAPTER, as_shown, cut_at_random, each_recording, folded, parts_of, play

KINDS = {
    "generate/error-mid-stream.sse": Kind.CANCELLED,
    "errors/400-api-key-as-event-stream.json": Kind.KEY,
    "errors/400-api-key-echoed.json": Kind.KEY,
    "errors/400-logprobs.json": Kind.REQUEST,
    "errors/400-schema-keyword.json": Kind.REQUEST,
    "errors/400-user-location.json": Kind.LOCATION,
    "errors/403-api-disabled.json": Kind.PERMISSION,
    "errors/404-model.json": Kind.MODEL,
    "errors/404-page.html": Kind.ADDRESS,
    "errors/429-retry-info.json": Kind.RATE,
    "errors/400-interactions-background.json": Kind.REQUEST,
    "errors/400-interactions-unknown-parameter.json": Kind.REQUEST,
    "errors/404-interactions.json": Kind.ADDRESS,
}


def is_answer(entry):
    return entry["file"].startswith("generate/")


def reading(played, streamed):
    reply = played.fold.reply
    candidate = reply.candidates.get(0, Candidate(0))
    return {
        "text": candidate.text(),
        "thought": candidate.text(is_thought=True),
        "function_calls": [{"name": b.name, "args": b.arguments} for b in candidate.blocks if isinstance(b, Call)],
        "signatures": sum(bool(part.get("thoughtSignature")) for part in parts_of(played.fold)),
        "media": [block.mime_type for block in candidate.blocks if isinstance(block, Media)],
        "finish": candidate.finish_reason or None,
        "block_reason": reply.block_reason or None,
        "usage": played.fold.content().get("usageMetadata"),
        "error": played.failure and played.failure.message,
        "complete": not played.failure and played.fold.status(streamed) != Status.INTERRUPTED,
    }


@each_recording(lambda entry: entry["file"].startswith(("generate/", "errors/")))
async def test_a_recording_reads_as_expected_however_it_is_cut(recordings, entry):
    body, random = (recordings / entry["file"]).read_bytes(), Random(entry["file"])
    for pieces in [[body], *(cut_at_random(body, random, cuts) for cuts in (1, 10, 100, 1000))]:
        played = await play(*pieces, status=entry["http_status"], headers={"content-type": entry["content_type"]})
        assert reading(played, entry["stream"]) == entry["expected"]
        assert (played.failure and played.failure.kind) == KINDS.get(entry["file"])


@each_recording(is_answer)
async def test_a_stored_reply_reads_as_it_did_live(recordings, entry):
    live = (await play((recordings / entry["file"]).read_bytes())).fold
    stored = folded(json.loads(json.dumps(live.content())))
    live.conclude()
    stored.conclude()
    assert as_shown(stored.reply) == as_shown(live.reply)
    assert (stored.content(), stored.usages()) == (live.content(), live.usages())


@each_recording(lambda entry: is_answer(entry) and "recorded" in entry["tags"] and entry["expected"]["usage"])
async def test_billed_tokens_add_up_to_the_stated_total(recordings, entry):
    usage = sum((await play((recordings / entry["file"]).read_bytes())).fold.usages(), Usage())
    assert usage.input + usage.billed_output == entry["expected"]["usage"].get("totalTokenCount", 0)


@each_recording(is_answer)
async def test_a_truncated_body_keeps_a_prefix_and_is_not_complete(recordings, entry):
    body, random = (recordings / entry["file"]).read_bytes(), Random(entry["file"])
    for end in [*range(8), *random.sample(range(len(body)), 20)]:
        played = await play(body[:end])
        assert entry["expected"]["text"].startswith(played.text)
        if played.failure:
            assert played.failure.kind in (Kind.CUT, KINDS.get(entry["file"]))
        elif not any(f'"{name}"' in "".join(played.texts) for name in ("finishReason", "blockReason")):
            assert played.fold.status(entry["stream"]) in (Status.INTERRUPTED, Status.FAILED)


def essence(parts):
    """The recorded clients respell fields, add and drop ids and summaries, and some move a signature."""
    payloads = []
    for part in parts:
        if call := field_of(part, "functionCall"):
            payloads.append((call["name"], call.get("args", {})))
        elif tool := part.get("toolCall") or part.get("toolResponse"):
            payloads.append((tool["id"], field_of(tool, "toolType")))
        elif not part.get("thought"):
            payloads += [value for name, value in part.items() if name != "thoughtSignature" and value]
    return payloads, [base64.urlsafe_b64decode(part["thoughtSignature"]) for part in signed(parts)]


def signed(parts):
    return [part for part in parts if part.get("thoughtSignature")]


@each_recording(lambda entry: is_answer(entry) and entry["previous"])
async def test_history_carries_what_the_recorded_follow_up_did(recordings, entry):
    contents = json.loads((recordings / entry["request"]).read_bytes())["contents"]
    recorded = [content for content in contents if content["role"] == "model"][-1]
    previous = await play((recordings / entry["previous"]).read_bytes())
    answered = frozenset(range(len(previous.fold.reply.leading.calls)))
    turn = Message("model", previous.fold.content(), answered_calls=answered)
    [ours] = ADAPTER.build_request(Settings(), [turn]).body["contents"]
    assert essence(ours["parts"]) == essence(recorded["parts"])
    received = [part for text in previous.texts for part in json.loads(text)["candidates"][0]["content"]["parts"]]
    assert signed(ours["parts"]) == signed(received)


@pytest.mark.parametrize(
    ("file", "status"),
    [
        ("text-short.sse", Status.COMPLETE),
        ("call-parallel-1.sse", Status.NEEDS_ACTION),
        ("call-malformed.json", Status.FAILED),
        ("image-followup-no-image.sse", Status.FAILED),
        ("finish-recitation.sse", Status.BLOCKED),
        ("prompt-blocked.sse", Status.BLOCKED),
        ("max-tokens-all-thought.json", Status.TRUNCATED),
        ("unknown-finish-enum.sse", Status.TRUNCATED),
    ],
)
async def test_a_recorded_ending_gives_its_status(recordings, file, status):
    played = await play((recordings / "generate" / file).read_bytes())
    assert played.fold.status(streamed=file.endswith(".sse")) == status
