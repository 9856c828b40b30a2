import base64
import copy

import pytest

from playground.gemini.reply import Call, Code, CodeOutput, Media, Rating, Status, Text, Unknown
from playground.gemini.usage import Usage
from tests.support.recordings import byte_by_byte, events, folded, parts_of, play
from tests.support.upstream import chunk

CALL = {"functionCall": {"name": "f", "args": {"x": 1}, "id": "c1"}}


def candidate(**fields):
    return {"candidates": [fields]}


@pytest.mark.parametrize(
    ("responses", "streamed", "unary"),
    [
        ([chunk("a", finish="STOP")], Status.COMPLETE, Status.COMPLETE),
        ([chunk("a")], Status.INTERRUPTED, Status.COMPLETE),
        ([chunk("a", finish="FINISH_REASON_UNSPECIFIED")], Status.INTERRUPTED, Status.COMPLETE),
        ([], Status.INTERRUPTED, Status.FAILED),
        ([chunk(CALL, "a", finish="STOP")], Status.NEEDS_ACTION, Status.NEEDS_ACTION),
        ([chunk("a", finish="SOMETHING_NEW")], Status.TRUNCATED, Status.TRUNCATED),
        ([chunk("a"), chunk(finish="SAFETY")], Status.BLOCKED, Status.BLOCKED),
        ([chunk(finish="MALFORMED_FUNCTION_CALL")], Status.FAILED, Status.FAILED),
        ([{"promptFeedback": {"blockReason": "OTHER"}}], Status.BLOCKED, Status.BLOCKED),
        ([chunk("a", finish="STOP"), chunk("b", index=1)], Status.INTERRUPTED, Status.COMPLETE),
        ([chunk(finish="SAFETY"), chunk("b", index=1, finish="STOP")], Status.COMPLETE, Status.COMPLETE),
    ],
)
def test_how_a_reply_ends_gives_its_status(responses, streamed, unary):
    fold = folded(*responses)
    assert (fold.status(streamed=True), fold.status(streamed=False)) == (streamed, unary)


def test_thinking_can_use_the_whole_limit():
    fold = folded(
        candidate(content={"role": "model"}, finishReason="MAX_TOKENS")
        | {"usageMetadata": {"thoughtsTokenCount": 2999}}
    )
    assert (fold.status(streamed=True), fold.usages()) == (Status.TRUNCATED, [Usage(thinking=2999)])
    assert not fold.reply.leading.has_answer


async def test_content_after_a_finish_reason_is_read():
    played = await play(events(chunk("a", finish="STOP"), chunk("b"), candidate(finishReason=None)))
    assert (played.text, played.fold.status(streamed=True)) == ("ab", Status.COMPLETE)


async def test_litellms_stream_is_complete_only_with_its_last_event():
    def event(parts, reason):
        return candidate(content={"parts": parts, "role": "model"}, finishReason=reason, index=0, safetyRatings=[])

    words = events(event([{"text": "It"}], None), event([{"text": " is"}], None))
    last = events(event([], "STOP") | {"usageMetadata": {"promptTokenCount": 37, "candidatesTokenCount": 2}})
    assert (await play(words)).fold.status(streamed=True) == Status.INTERRUPTED
    fold = (await play(words, last)).fold
    assert (parts_of(fold), fold.usages()) == ([{"text": "It is"}], [Usage(input=37, output=2)])
    assert fold.status(streamed=True) == Status.COMPLETE


async def test_unicode_separators_arrive_whole_a_byte_at_a_time():
    text = "a\u2028b\u2029c\x85東京"
    assert (await play(*byte_by_byte(events(chunk(text))))).text == text


async def test_a_large_image_and_signature_are_read_whole():
    image, signature = bytes(range(250)) * 30_000, "QUJD" * 375_000
    data = {"mimeType": "image/png", "data": base64.b64encode(image).decode()}
    body = events(chunk({"inlineData": data, "thoughtSignature": signature}))
    played = await play(*(body[at : at + 4096] for at in range(0, len(body), 4096)))
    assert played.files == [image]
    assert played.fold.reply.leading.blocks == [Media("0", "image/png")]
    assert parts_of(played.fold)[0]["thoughtSignature"] == signature


def test_usage_is_the_last_running_total():
    counts = {"promptTokenCount": 100, "cachedContentTokenCount": 90, "toolUsePromptTokenCount": 5}
    fold = folded(
        {"usageMetadata": counts},
        {"usageMetadata": counts | {"candidatesTokenCount": 20, "thoughtsTokenCount": 30}},
        {"usageMetadata": None},
    )
    [usage] = fold.usages()
    assert (usage.input, usage.cached, usage.billed_output) == (105, 90, 50)


@pytest.mark.parametrize(
    ("part", "block"),
    [
        ({"text": "a", "thought": True}, Text(True, ["a"])),
        ({"text": "a", "speechMetadata": {"speaker": "A"}}, Text(False, ["a"])),
        (CALL, Call("f", {"x": 1}, "c1")),
        ({"newField": 1, "text": ""} | CALL, Call("f", {"x": 1}, "c1")),
        ({"executableCode": {"language": "PYTHON", "code": "1"}}, Code("python", "1")),
        ({"codeExecutionResult": {"outcome": "OUTCOME_FAILED", "output": "no"}}, CodeOutput("no", succeeded=False)),
        ({"thoughtSignature": "QUJD", "hologram": [1]}, Unknown("hologram", [1])),
    ],
)
def test_a_part_is_shown_as_one_block_and_kept_whole(part, block):
    fold = folded(chunk(part))
    assert (fold.reply.leading.blocks, parts_of(fold)) == ([block], [part])


def test_null_fields_of_a_part_are_absent_ones():
    nulls = {"functionCall": None, "inlineData": None, "thought": None, "thoughtSignature": None}
    assert parts_of(folded(chunk(nulls | {"text": "a"}), chunk(nulls | {"text": "b"}))) == [{"text": "ab"}]


def test_interleaved_candidates_stay_apart():
    fold = folded(chunk("x", index=1), chunk("a"), chunk("y", index=1), chunk("b", index=0))
    assert [each.text() for each in folded(fold.content()).reply.in_order()] == ["ab", "xy"]


def test_ratings_and_the_finish_message_are_read():
    ratings = [{"category": "HARM_CATEGORY_HARASSMENT", "probability": "HIGH", "blocked": True}]
    leading = folded(candidate(safetyRatings=ratings, finishMessage="No"), candidate(safetyRatings=[])).reply.leading
    assert (leading.ratings, leading.finish_message) == ([Rating("harassment", "high", blocked=True)], "No")


def test_sources_accumulate_and_what_was_fed_is_unchanged():
    responses = [candidate(groundingMetadata={"groundingChunks": [{"n": n}]}, newField=n) | {"new": n} for n in (1, 2)]
    before = copy.deepcopy(responses)
    content = folded(*responses).content()
    assert content["candidates"][0]["groundingMetadata"] == {"groundingChunks": [{"n": 1}, {"n": 2}]}
    assert (content["new"], content["candidates"][0]["newField"]) == (2, 2)
    assert responses == before


def piece(path, more=True, **value):
    return {"functionCall": {"partialArgs": [{"jsonPath": path, **value}], "willContinue": more}}


def test_arguments_that_come_in_pieces_make_one_signed_call():
    fold = folded(
        chunk({"functionCall": {"name": "f", "willContinue": True}, "thoughtSignature": "QUJD"}),
        chunk(piece("$.city", stringValue="Pa"), piece("$.city", stringValue="ris")),
        chunk(piece("$.days[0].n", numberValue=0), piece("$['a.b']", boolValue=False)),
        chunk({"functionCall": {}}),
    )
    arguments = {"city": "Paris", "days": [{"n": 0}], "a.b": False}
    assert parts_of(fold) == [{"functionCall": {"name": "f", "args": arguments}, "thoughtSignature": "QUJD"}]


def test_a_call_may_bring_all_its_pieces_at_once():
    assert folded(chunk(piece("$.n", more=False, numberValue=1))).reply.leading.blocks == [Call("", {"n": 1})]


@pytest.mark.parametrize("path", ["$" + ".a" * 5000, "$.a[999999999]", "$[0]", ""], ids=["deep", "far", "list", "none"])
def test_a_piece_with_an_impossible_path_does_not_spoil_the_others(path):
    fold = folded(chunk(piece(path, numberValue=1), piece("$.n", more=False, numberValue=2)))
    assert fold.reply.leading.blocks[0].arguments in ({"n": 2}, {"a": [], "n": 2})
