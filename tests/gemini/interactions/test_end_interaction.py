import json

import pytest

from playground.gemini.errors import Kind
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from tests.support.interactions import (
    INTERACTIONS,
    NEXT_EXCHANGE,
    answer_of,
    blocks_of,
    call,
    completed,
    created,
    delta,
    folded,
    output,
    start,
    streamed,
    user,
    whole,
)
from tests.support.recordings import events, play

USAGE = {"total_input_tokens": 3, "total_output_tokens": 5}


@pytest.mark.parametrize(
    ("word", "fields", "status", "reason"),
    [
        ("completed", {}, Status.COMPLETE, "STOP"),
        ("idle", {}, Status.COMPLETE, "STOP"),
        ("requires_action", {}, Status.COMPLETE, "STOP"),
        ("incomplete", {}, Status.TRUNCATED, "MAX_TOKENS"),
        ("incomplete", {"agent": "a"}, Status.TRUNCATED, "INCOMPLETE"),
        ("incomplete", {"errors": [{"message": "Out of time"}]}, Status.TRUNCATED, "INCOMPLETE"),
        ("budget_exceeded", {}, Status.TRUNCATED, "BUDGET_EXCEEDED"),
        ("requires_continuation", {}, Status.TRUNCATED, "CONTINUATION"),
        ("cancelled", {}, Status.STOPPED, "CANCELLED"),
        ("failed", {}, Status.FAILED, "FAILED"),
        ("failed", {"errors": [{"code": "safety"}]}, Status.BLOCKED, ""),
        ("melted", {}, Status.TRUNCATED, "MELTED"),
        ("queued", {}, Status.INTERRUPTED, ""),
        ("in_progress", {}, Status.INTERRUPTED, ""),
    ],
)
def test_every_status_has_a_meaning(word, fields, status, reason):
    for fold in (
        folded(whole(output("A"), status=word, **fields)),
        folded(created(), delta(0, "A"), completed(word, **fields)),
    ):
        assert fold.status(True) == fold.status(False) == status
        assert fold.reply.leading.finish_reason == reason
        assert fold.stored().is_pending == (status == Status.INTERRUPTED)


@pytest.mark.parametrize(
    "ending",
    [
        completed("requires_action"),
        completed(),
        {"event_type": "interaction.requires_action"},
        {"event_type": "interaction.status_update", "interaction_id": "v1_a", "status": "requires_action"},
    ],
)
def test_a_call_waits_for_its_result(ending):
    assert folded(created(), start(0, call("a")), ending).status(True) == Status.NEEDS_ACTION


@pytest.mark.parametrize(
    "failed",
    [
        whole(output("A"), status="failed", errors=[{"code": "api_error", "message": "Broke"}], error=None),
        whole(output("A"), status="failed", error={"code": "api_error", "message": "Broke"}),
        whole(output("A") | {"error": {"code": 13, "message": "Broke"}}),
    ],
)
async def test_a_failed_interaction_keeps_its_text_and_says_why(failed):
    played = await play(json.dumps(failed).encode(), protocol="interactions")
    assert (played.failure, played.text, played.fold.status(False)) == (None, "A", Status.FAILED)
    assert played.fold.reply.failure.message == "Broke"
    assert folded(played.fold.content()).reply.failure == played.fold.reply.failure


async def test_an_error_event_leaves_the_work_pending():
    error = {"event_type": "error", "error": {"code": "gateway_timeout", "message": ""}}
    played = await play(events(created(), delta(0, "A"), error), protocol="interactions")
    assert (played.failure.kind, played.text, played.fold.stored().is_pending) == (Kind.BUSY, "A", True)
    assert folded(created(), error).reply.failure.kind == Kind.BUSY
    assert folded(created(), error, whole(output("A"))).reply.failure is None


def test_the_id_is_one_path_segment_and_the_stream_goes_on_from_the_last_event():
    stored = folded(created("a/../b?c"), delta(0, "A", event_id="e&1"), delta(0, "B")).stored()
    path = "interactions/a%2F..%2Fb%3Fc"
    assert (stored.path, stored.cancel_path) == (path, f"{path}/cancel")
    assert stored.stream_path == f"{path}?stream=true&last_event_id=e%261"
    assert INTERACTIONS.stored("a/../b?c").stream_path == f"{path}?stream=true"


@pytest.mark.parametrize("fields", [{"id": ""}, {"id": None}, {"id": ".."}, {"store": False}])
def test_unstored_work_cannot_be_reached(fields):
    assert folded(whole(output("A"), **fields)).stored() is None


@pytest.mark.parametrize("store", [None, False])
def test_a_long_answer_goes_on_in_further_requests(store):
    first = INTERACTIONS.build_request(Settings(store=store, temperature=1), [user("Hi")])
    part = [
        created(),
        *streamed(0, "model_output", "Hel"),
        completed("requires_continuation", continuation_token="t", usage=USAGE),
    ]
    rest = {name: value for name, value in first.body.items() if name != "input"}
    chained = first.body if store is False else rest | {"previous_interaction_id": "v1_a"}
    assert folded(*part).continuation(first).body == chained | {"continuation_token": "t"}
    assert folded(*part, NEXT_EXCHANGE, *part).continuation(first) is None

    fold = folded(*part, NEXT_EXCHANGE, created("v1_b"), delta(0, "l"), whole(output("lo"), id="v1_b", usage=USAGE))
    assert (answer_of(fold), len(blocks_of(fold)), fold.reply.revision) == ("Hello", 1, 0)
    assert [usage.output for usage in fold.usages()] == [5, 5]
    assert (fold.stored().id, fold.continuation(first), fold.status(True)) == ("v1_b", None, Status.COMPLETE)


def test_a_retry_drops_the_signature_of_the_attempt_that_failed():
    attempt = [created(), *streamed(0, {"type": "thought", "signature": "old"})]
    fold = folded(NEXT_EXCHANGE, *attempt, NEXT_EXCHANGE, created("v1_b"), delta(0, "A"))
    assert fold.content()["steps"] == [output("A")]
