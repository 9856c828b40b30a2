import json
from collections import Counter

import pytest

from playground.gemini.grounding import Citation
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Call, Media, Text, Unknown
from playground.gemini.usage import Usage
from tests.support.interaction_rows import IMAGE, ROWS, SHOWN_IMAGE, URL
from tests.support.interactions import (
    INTERACTIONS,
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
from tests.support.recordings import as_shown


def arguments(piece):
    return {"type": "arguments_delta", "arguments": piece}


@pytest.mark.parametrize("name", ROWS)
def test_every_type_reads_alike_streamed_whole_and_stored(name):
    row = ROWS[name]
    for fold in (folded(*row.events), folded(row.interaction), folded(*row.events, row.interaction)):
        assert blocks_of(fold) == row.blocks
        assert fold.reply.leading.grounding == row.grounding
        assert fold.reply.revision == 0
        stored = json.loads(json.dumps(fold.content()))
        assert as_shown(read_reply("interactions", stored)) == as_shown(fold.reply)


@pytest.mark.parametrize("name", [name for name in ROWS if not name.endswith(("_input", "untyped text", "unknown"))])
def test_a_streamed_step_is_stored_as_the_whole_one(name):
    assert folded(*ROWS[name].events).content()["steps"] == [ROWS[name].step]


def test_lists_may_be_single_objects():
    cited = text("Hi", annotations={"type": "url_citation", "url": URL, "end_index": 2})
    fold = folded(whole() | {"steps": {"type": "model_output", "content": cited}})
    assert answer_of(fold) == "Hi"
    assert fold.reply.leading.grounding.citations == [Citation(0, 2, (0,))]


def test_a_gateway_may_flatten_events_and_leave_out_the_start_of_a_step():
    fold = folded(
        {"event_type": "interaction.created", "id": "i1", "status": "in_progress", "model": "m"},
        delta(0, "Par"),
        delta(0, "is"),
        {"event_type": "interaction.completed", "id": "i1", "status": "completed", "steps": [output("Paris")]},
    )
    assert (answer_of(fold), fold.stored().id, fold.reply.model_version, fold.reply.revision) == ("Paris", "i1", "m", 0)


def test_text_and_images_alternate_after_what_the_start_held():
    fold = folded(*streamed(0, output("A"), "B", IMAGE, "C"))
    assert blocks_of(fold) == [Text(False, ["AB"]), SHOWN_IMAGE, Text(False, ["C"])]


def test_a_call_is_shown_only_once_it_is_whole():
    counts = []
    events = start(0, call("a")), delta(0, arguments('{"x":')), delta(0, arguments("1}")), start(1, call("b"))
    fold = folded(*events, on_each=lambda fold: counts.append(len(blocks_of(fold))))
    assert counts == [0, 0, 0, 1, 2]
    assert blocks_of(fold) == [Call("add", {"x": 1}, "a"), Call("add", {}, "b")]


def test_parallel_calls_may_interleave():
    pieces = delta(1, arguments('{"x":2}')), delta(0, arguments('{"x":1}'))
    fold = folded(start(0, call("a")), start(1, call("b")), *pieces, stop(1), stop(0))
    assert blocks_of(fold) == [Call("add", {"x": 1}, "a"), Call("add", {"x": 2}, "b")]
    assert fold.reply.revision == 0


@pytest.mark.parametrize("written", ['{"x": ', "[1]", '"x"'])
def test_arguments_that_are_no_object_are_kept_as_written(written):
    fold = folded(start(0, call("a")), delta(0, arguments(written)))
    assert blocks_of(fold) == blocks_of(folded(fold.content())) == [Call("add", {}, "a", written)]


def test_text_for_an_earlier_step_goes_to_its_place_and_raises_the_revision():
    fold = folded(start(0, output("A")), *streamed(1, call("a")), delta(0, "B"))
    assert blocks_of(fold) == [Text(False, ["AB"]), Call("add", {}, "a")]
    assert fold.reply.revision == 1


def test_an_unknown_delta_of_a_tool_step_is_shown_and_kept():
    fold = folded(*streamed(0, call("a"), {"type": "hint", "n": 1}), {"event_type": "ping", "status": "failed"})
    expected = [Call("add", {}, "a"), Unknown("hint", {"type": "hint", "n": 1})]
    assert blocks_of(fold) == blocks_of(folded(fold.content())) == expected


def test_only_stored_media_is_shown_and_kept():
    audio = {"type": "audio", "mime_type": "audio/l16", "sample_rate": 16000, "channels": 2}
    pieces = [audio | {"data": data} for data in ({"attachment": "7"}, "", "QUJD")]
    fold = folded(*streamed(0, "model_output", *pieces))
    assert blocks_of(fold) == [Media("7", "audio/l16;rate=16000;channels=2")]
    assert fold.content()["steps"] == [output(pieces[0])]


def test_inline_media_is_found_wherever_it_can_be():
    image = {"type": "image", "mime_type": "image/png", "data": "QUJD"}
    steps = [output(image), {"type": "thought", "summary": image}, {"type": "function_result", "result": [image]}]
    summary = {"type": "thought_summary", "content": image}
    payloads = [whole(*steps), completed(steps=steps), {"input": steps}, start(0, steps[0]), delta(0, summary)]
    assert [len(list(INTERACTIONS.media_in(payload))) for payload in payloads] == [3, 3, 3, 1, 1]
    piece = {"type": "audio", "data": "QUJD"}
    assert list(INTERACTIONS.media_in(delta(0, piece))) == [(piece, "audio/")]
    lookalikes = whole(call("a", content=image), {"type": "function_result", "result": image}, output(IMAGE))
    assert list(INTERACTIONS.media_in(lookalikes)) == []


def test_citations_count_bytes_from_the_start_of_their_own_text():
    def cited(words, *ends):
        return text(words, annotations=[{"type": "url_citation", "url": url, "end_index": end} for url, end in ends])

    thought = {"type": "thought", "summary": [text("Hm")]}
    fold = folded(
        whole(thought, output(cited("é1", ("a", 2), ("b", 2)), cited("😀2", ("a", 4)), IMAGE, cited("3", ("b", 9))))
    )
    grounding = fold.reply.leading.grounding
    assert [source.uri for source in grounding.sources] == ["a", "b"]
    assert grounding.citations == [Citation(1, 1, (0, 1)), Citation(1, 3, (0,)), Citation(3, 1, (1,))]


def test_usage_is_read_by_modality_and_grounding_tool():
    counts = {"total_input_tokens": 9, "total_tool_use_tokens": 4, "total_cached_tokens": 3, "total_output_tokens": 5}
    counts |= {"total_thought_tokens": 7, "output_tokens_by_modality": [{"modality": "image", "tokens": 2}]}
    counts |= {"grounding_tool_count": {"type": "google_search", "count": 2}}
    expected = [Usage(13, 3, 5, 7, Counter({("output", "image"): 2}), Counter(google_search=2))]
    assert folded(created(), completed(usage=counts)).usages() == expected
    assert folded(delta(0, "A", metadata={"total_usage": counts})).usages() == expected


def test_what_is_stored_has_unknown_fields_but_no_echo_of_the_request():
    echoes = {"input": "Hi", "tools": [{"headers": {"a": "secret"}}], "continuation_token": "t"}
    asked = {"type": "user_input", "content": [text("Hi")]}
    assert folded(whole(asked, output("A"), novel=1, **echoes)).content() == whole(output("A"), novel=1)


def test_a_history_that_the_upstream_repeats_is_no_part_of_the_answer():
    asked, result = {"type": "user_input"}, {"type": "function_result", "call_id": "a", "result": "3"}
    fold = folded(whole(asked, output("Old"), asked, call("a"), result, output("New")))
    assert blocks_of(fold) == [Text(False, ["New"])]
