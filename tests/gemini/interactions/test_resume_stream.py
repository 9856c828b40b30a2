from itertools import product

import pytest

from playground.gemini.reply import Status
from tests.support.interaction_rows import IMAGE
from tests.support.interactions import (
    RESUME,
    answer_of,
    blocks_of,
    call,
    completed,
    created,
    delta,
    folded,
    output,
    start,
    stop,
    streamed,
    text,
    whole,
)

SEARCH = {"type": "google_search_call", "id": "s"}
STEPS = [
    ("thought", {"type": "thought_summary", "content": text("Hm")}, {"type": "thought_signature", "signature": "a"}),
    ("model_output", "One, ", "two. "),
    (SEARCH, {"type": "google_search_call", "arguments": {"queries": ["q"]}}),
    ("thought", {"type": "thought_signature", "signature": "b"}),
    ("model_output", "One, ", IMAGE, "three."),
    (call("c"), *({"type": "arguments_delta", "arguments": piece} for piece in ('{"x"', ":1}"))),
]


def telling(first_index=0, has_ids=False):
    events = [event for index, step in enumerate(STEPS, first_index) for event in streamed(index, *step)]
    return [event | {"event_id": f"e{at}"} for at, event in enumerate(events)] if has_ids else events


TRUTH = folded(created(), *telling(), completed())
CUTS = range(len(telling()) + 1)


def assert_told_once(*events):
    def never_twice(fold):
        assert answer_of(TRUTH).startswith(answer_of(fold))

    fold = folded(created(), *events, completed(), on_each=never_twice)
    assert blocks_of(fold) == blocks_of(TRUTH)
    assert fold.reply.revision == 0
    return fold


@pytest.mark.parametrize(("first_index", "has_ids"), list(product([0, 6], [False, True])))
def test_a_replay_after_a_cut_anywhere_adds_only_what_is_new(first_index, has_ids):
    for cut in CUTS:
        fold = assert_told_once(*telling(0, has_ids)[:cut], RESUME, *telling(first_index, has_ids))
        assert [step for step in fold.content()["steps"] if step != {"type": "thought"}] == TRUTH.content()["steps"]


def test_a_stream_may_go_on_from_its_cursor_and_then_tell_it_all_again():
    events = telling(has_ids=True)
    for cut in CUTS[1:]:
        assert_told_once(*events[:cut], RESUME, *events[cut:])
        assert_told_once(*events[:cut], RESUME, *events[cut:], *telling(6))


def test_a_replay_may_itself_be_cut():
    plain, marked = telling(), telling(has_ids=True)
    for first, second in product(CUTS[::2], CUTS[1::2]):
        assert_told_once(*plain[:first], RESUME, *plain[:second], RESUME, *plain)
        assert_told_once(*plain[:first], RESUME, *marked[:second], RESUME, *marked[second:])
        assert_told_once(*plain[:first], RESUME, *marked[:second], RESUME, *telling(6))


def test_a_step_that_is_closed_early_and_told_again_in_full_is_shown_once():
    fold = folded(start(0), delta(0, "Hel", event_id="e"), RESUME, stop(0), *streamed(1, "model_output", "Hello"))
    assert answer_of(fold) == "Hello"


def test_a_replay_that_is_cancelled_midway_adds_nothing():
    assert answer_of(folded(delta(0, "Hello"), RESUME, start(0), delta(0, "Hel"), completed("cancelled"))) == "Hello"


def test_a_new_step_that_begins_like_an_old_one_is_kept():
    first = [start(0), delta(0, "Yes, it is. ", event_id="e"), stop(0)]
    assert answer_of(folded(*first, RESUME, *streamed(1, "model_output", "Yes"))) == "Yes, it is. Yes"


def test_a_second_image_is_not_taken_for_the_first():
    first = [start(0), delta(0, IMAGE, event_id="e"), stop(0)]
    assert len(blocks_of(folded(*first, RESUME, *streamed(1, "model_output", IMAGE | {"uri": "other"})))) == 2


def test_a_step_that_is_told_differently_replaces_the_one_that_broke_off():
    fold = folded(start(0), delta(0, "Hello wor"), RESUME, *streamed(0, "model_output", "Hello there"))
    assert (answer_of(fold), fold.reply.revision) == ("Hello there", 1)


@pytest.mark.parametrize(
    ("steps", "status", "answer", "revision"),
    [
        ([output("Hello")], "completed", "Hello", 0),
        ([output("Hello", " you")], "completed", "Hello you", 0),
        ([output("Hello you")], "in_progress", "Hello you", 0),
        ([output("Bye")], "completed", "Bye", 1),
        ([output("He")], "in_progress", "Hello", 0),
        ([output("He")], "cancelled", "Hello", 0),
        ([], "in_progress", "Hello", 0),
        ([], "failed", "Hello", 0),
    ],
)
def test_a_whole_interaction_is_the_truth_unless_it_lags(steps, status, answer, revision):
    fold = folded(created(), delta(0, "Hello"), whole(*steps, status=status))
    assert (answer_of(fold), fold.reply.revision) == (answer, revision)


def test_a_stream_after_a_poll_starts_again_without_a_cursor():
    polled = [created(), delta(0, "On", event_id="e"), whole(output("One, t"), status="in_progress")]
    assert "last_event_id" not in folded(*polled).stored().stream_path
    fold = folded(*polled, RESUME, *streamed(0, "model_output", "One, ", "two"), completed())
    assert (answer_of(fold), fold.reply.revision, fold.status(True)) == ("One, two", 0, Status.COMPLETE)
