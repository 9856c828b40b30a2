import base64
import json

import pytest

from tests.support.files import image
from tests.support.function_calls import answer, ask_for_calls, call, errors_of, next_reply, responses_in
from tests.support.upstream import chunk, error
from tests.support.workbench import Workbench, text_of


def test_a_signature_goes_back_on_its_part_after_a_reload(bench, upstream):
    signed = call("f", {}, thoughtSignature="QUJD")
    reply = ask_for_calls(bench, upstream, signed)
    assert reply.status == "needs-action"
    assert "<call-results" in bench.page()
    upstream.say("Done")
    assert next_reply(bench, answer(bench, reply, '{"ok": true}')).status == "complete"
    assert upstream.last_body["contents"][1:] == [
        {"role": "model", "parts": [signed]},
        {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {"ok": True}}}]},
    ]
    page = bench.page()
    assert 'your result No function of this name was declared. {"ok": true}' in text_of(page)
    assert (page.count('class="prompt"'), page.count("<call-results")) == (1, 0)


def test_parallel_calls_are_answered_in_one_content_in_order(bench, upstream):
    calls = [call("f", {"n": 1}, "a", thoughtSignature="QUJD"), call("f", {"n": 2}, "b")]
    reply = ask_for_calls(bench, upstream, *calls)
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, "one", {"kind": "error", "text": "Timed out"}))
    assert upstream.last_body["contents"][1] == {"role": "model", "parts": calls}
    assert responses_in(upstream.last_body) == [
        {"id": "a", "name": "f", "response": {"result": "one"}},
        {"id": "b", "name": "f", "response": {"error": "Timed out"}},
    ]


def test_sequential_calls_keep_every_round(bench, upstream):
    first, second = call(id="a", thoughtSignature="QQ=="), call("get_weather", {"city": "Oslo"}, "b")
    reply = ask_for_calls(bench, upstream, first)
    upstream.stream(chunk(second, finish="STOP"))
    reply = next_reply(bench, answer(bench, reply, "[1, 2]"))
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, "42"))
    assert [content["parts"][0] for content in upstream.last_body["contents"][1:]] == [
        first,
        {"functionResponse": {"id": "a", "name": "lookup_order", "response": {"result": [1, 2]}}},
        second,
        {"functionResponse": {"id": "b", "name": "get_weather", "response": {"result": 42}}},
    ]


def test_a_call_without_a_result_must_be_filled_in_or_dropped(bench, upstream):
    reply = ask_for_calls(bench, upstream, call(id="a"), call(id="b"))
    assert errors_of(answer(bench, reply, "held", "")) == {"call-1-text": "Fill in the result, or drop this call."}
    assert "2 calls are waiting" in bench.refusal("Never mind", "prompt")
    assert "nothing to send" in errors_of(answer(bench, reply, {"kind": "drop"}, {"kind": "drop"}))["results"]
    assert len(upstream.asked) == 1
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, "held", {"kind": "drop", "text": "{broken"}))
    assert upstream.last_body["contents"][1]["parts"] == [call(id="a")]
    assert [each["id"] for each in responses_in(upstream.last_body)] == ["a"]
    assert "dropped" in text_of(bench.page())


def test_dropping_the_calls_sends_the_prompt_without_them(bench, upstream):
    ask_for_calls(bench, upstream, call())
    upstream.say("Fine")
    bench.ask("Never mind", drop_calls="on")
    assert "functionCall" not in json.dumps(upstream.last_body["contents"])
    assert "<call-results" not in bench.page()


def test_broken_json_gets_its_place_and_only_images_are_taken(bench, upstream):
    reply = ask_for_calls(bench, upstream, call())
    assert errors_of(answer(bench, reply, '{\n  "a": 1,\n}'))["call-0-text"].startswith("Line 2, column 9")
    notes = bench.upload("notes.txt", b"Notes")
    assert "not an image" in errors_of(answer(bench, reply, {"images": notes}))["call-0-images"]
    upstream.say("A red square")
    next_reply(bench, answer(bench, reply, {"images": bench.upload("red.png", image())}))
    [sent] = responses_in(upstream.last_body)[0]["parts"]
    assert base64.b64decode(sent["inlineData"]["data"]) == image()
    assert "red.png" in bench.page()


def test_a_result_with_characters_that_no_page_can_hold_is_sent_and_shown(bench, upstream):
    reply = ask_for_calls(bench, upstream, call("<b>\ud800", {"a\u0000": "<script>"}))
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, {"text": r'{"a": "x\u0000\ud800<script>"}', "saves_mock": "on"}))
    assert responses_in(upstream.last_body)[0]["response"] == {"a": "x\u0000\ud800<script>"}
    assert bench.page().count("&lt;script&gt;") == 3


def test_a_double_submit_is_one_run(bench, upstream):
    reply = ask_for_calls(bench, upstream, call())
    upstream.say("Done")
    runs = {next_reply(bench, answer(bench, reply, "held")).id for _ in range(2)}
    assert (len(runs), len(upstream.asked)) == (1, 2)


def test_refused_results_can_be_given_again(bench, upstream):
    reply = ask_for_calls(bench, upstream, call())
    upstream.answer(error(400, "Bad result"), 400)
    assert next_reply(bench, answer(bench, reply, "wrong")).status == "failed"
    assert "<call-results" in bench.post(f"/runs/{reply.id}/calls/reopen/").text
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, "right"))
    assert "wrong" not in json.dumps(upstream.last_body)


def test_another_user_can_neither_answer_nor_lend_an_image(bench, upstream, server, username):
    reply = ask_for_calls(bench, upstream, call())
    server.create_user(f"{username}-other", admin=True)
    other = Workbench(server, f"{username}-other").connect_to(upstream.url)
    other.position = dict(bench.position)
    assert answer(other, reply, "held").status_code == 404
    assert other.http.get(f"/runs/{reply.id}/calls/").status_code == 404
    assert {other.post(f"/runs/{reply.id}/{path}/").status_code for path in ("calls/reopen", "stop")} == {404}
    theirs = other.upload("red.png", image())
    assert "no longer on the server" in errors_of(answer(bench, reply, {"images": theirs}))["call-0-images"]
    assert len(upstream.asked) == 1
    other.http.close()


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        (call(), 'lookup_order(order_id: "A1001") as declared'),
        (call(arguments={"order_id": 7}), "lookup_order(order_id: 7) order_id:"),
        (call("get_weather", {}), "get_weather() city:"),
        (call("refund", {}), "No function of this name was declared."),
        (call(arguments={"order_id": "A" * 300}), "lookup_order(…) as declared Arguments"),
    ],
)
def test_a_card_says_how_the_call_stands_against_its_declaration(bench, upstream, part, shown):
    assert shown in ask_for_calls(bench, upstream, part).text
