import json
from contextlib import closing

import pytest

from tests.support.interaction_runs import INTERACTIONS, NOT_FOUND, saying
from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk, error, retry_in
from tests.support.workbench import eventually, text_of

KEY = "a-key-for-the-fake-upstream"
FULL = {
    "system_instruction": "Be brief, 請",
    "functions": json.dumps(
        [{"name": "add", "parameters": {"type": "object", "properties": {"a": {"type": "number"}}}}]
    ),
    "schema": '{"type": "object", "properties": {"z": {"type": "string"}, "a": {"type": "string"}}}',
    "temperature": "0",
}


def sent_body(tab, run_id, number=1):
    return tab.http.get(f"/runs/{run_id}/request/body/?number={number}").raise_for_status().content


def events(tab, run_id):
    return tab.http.get(f"/runs/{run_id}/events/").raise_for_status().json()


def everything(tab, run_id):
    paths = ["details/", "request/", "request/body/", "timeline/", "events/"]
    paths += [f"timeline/{position}/" for position in range(len(events(tab, run_id)))]
    return "".join(tab.page(f"/runs/{run_id}/{path}") for path in paths)


@pytest.mark.parametrize("protocol", [{}, INTERACTIONS], ids=["generate", "interactions"])
def test_the_bytes_shown_before_and_after_are_those_that_arrive(bench, upstream, protocol):
    bench.form |= FULL | protocol
    for turn in range(2):
        files = [bench.upload("a.pdf", b"%PDF-1.4 " + bytes(range(256))), bench.upload("b.txt", "第二".encode())]
        typed = {"prompt": f'"$`{turn}\n中', "attachments": files}
        before = bench.post("/next-request/body/", **typed).raise_for_status().content
        shown = bench.post("/next-request/", **typed).text
        upstream.stream(*(saying("{}", id=f"stored-id-{turn}") if protocol else [chunk("{}", finish="STOP")]))
        reply = bench.ask(**typed)
        asked = upstream.asked[-1]
        assert before == asked.content == sent_body(bench, reply.id)
        assert upstream.url + asked.path in text_of(shown)
        assert "[a.pdf, 265 bytes]" in text_of(shown)
        assert KEY not in shown
    assert ("previous_interaction_id" in asked.body) == bool(protocol)
    assert {"tools", "response_format" if protocol else "generationConfig"} <= asked.body.keys()
    call = events(bench, reply.id)[0]["data"]
    assert call["headers"].pop("x-goog-api-key") == "[key hidden]"
    assert {name.lower(): value for name, value in call["headers"].items()}.items() <= asked.headers.items()
    assert (call["url"], call["bytes"]) == (upstream.url + asked.path, len(asked.content))

    # Neither a new key nor a new address changes the past, and a history that comes out otherwise is pointed out.
    bench.server.sql("UPDATE runs_run SET stored_under = 'other' WHERE turn_id = ?", reply.id)
    assert sent_body(bench, reply.id) == asked.content
    assert "not exactly" not in bench.page(f"/runs/{reply.id}/request/")
    bench.server.sql("UPDATE runs_turn SET content = replace(content, '$', 'x') WHERE id = ?", reply.id - 1)
    assert "not exactly what was sent" in bench.page(f"/runs/{reply.id}/request/")


def test_each_retry_replay_and_continuation_keeps_its_own_body(bench, upstream):
    bench.form |= INTERACTIONS
    upstream.stream(*saying("One"))
    bench.ask("First")
    upstream.answer(error(429, "Wait", retry_in(0.05)), 429)
    upstream.answer(NOT_FOUND, 404)
    upstream.stream(*saying("Two", id="int-2"))
    reply = bench.ask("Second")
    assert [sent_body(bench, reply.id, number) for number in (1, 2, 3)] == [each.content for each in upstream.asked[1:]]
    words = text_of(bench.page(f"/runs/{reply.id}/timeline/"))
    for phrase in ("Response: 429", "Retry after a wait of", "Response: 404", "Sent again, changed", "Response: 200"):
        assert phrase in words

    bench.form["protocol"] = "generate"
    unfinished = chunk("Thr", finish="CONTINUATION")
    unfinished["candidates"][0]["continuationToken"] = "more"
    upstream.stream(unfinished)
    upstream.say("ee")
    reply = bench.ask("Third")
    assert upstream.last_body["continuationToken"] == "more"
    assert sent_body(bench, reply.id, 2) == upstream.asked[-1].content
    assert "2. Continuation" in bench.page(f"/runs/{reply.id}/request/")


def test_a_refusal_that_repeats_the_key_shows_it_nowhere(bench, upstream):
    upstream.answer(error(400, f"Bad key {KEY}", {"detail": KEY}), 400)
    shown = everything(bench, bench.ask("Hello").id)
    assert "Bad key [key hidden]" in shown
    assert KEY not in shown


def test_a_running_reply_can_be_inspected(bench, upstream):
    upstream.stream(chunk("So far"), PAUSE, chunk(".", finish="STOP"))
    run_id = bench.start("Hello")
    eventually(lambda: [each["kind"] for each in events(bench, run_id)] == ["sent", "answered", "received"])
    assert sent_body(bench, run_id) == upstream.asked[-1].content
    upstream.resume()
    bench.ended(run_id)


def test_tokens_are_counted_only_on_request_and_a_gateway_without_counting_is_remembered(bench, upstream):
    def count(**fields):
        return text_of(bench.post("/next-request/count/", prompt="Hello", **fields).text)

    assert "This is an estimate" in bench.post("/next-request/", prompt="Hello").text
    assert "about 100 tokens" in bench.post("/draft/", prompt="x" * 400).text
    assert upstream.asked == []
    upstream.answer({"totalTokens": 2_000_000})
    words = count(system_instruction="Rules", **INTERACTIONS)
    assert all(each in words for each in ("2,000,000 tokens of the 1,048,576", "by the upstream", "over the limit"))
    assert upstream.asked[0].path.endswith("/models/gemini-3.5-flash:countTokens")
    assert upstream.last_body["generateContentRequest"]["systemInstruction"] == {"parts": [{"text": "Rules"}]}
    upstream.answer(error(400, f"No {KEY}"), 400)
    assert "No [key hidden]" in count()
    upstream.answer({"detail": "Not Found"}, 404)
    assert ["does not count tokens" in count() for _ in range(2)] == [True, True]
    assert len(upstream.asked) == 3

    upstream.stream(
        chunk("Hi", finish="STOP", usageMetadata={"promptTokenCount": 1_048_000, "candidatesTokenCount": 500})
    )
    bench.ask("Hello")
    assert "about 1,048,500 tokens" in bench.page()
    assert "about 1,048,600 tokens, over the limit" in bench.post("/draft/", prompt="x" * 400).text


def test_teammates_and_forks_get_nothing_personal(bench, upstream):
    bench.form |= INTERACTIONS | {"webhook_uris": "https://hook.example/PRIVATE"}
    upstream.stream(*saying("One", id="stored-id-1"))
    bench.ask("First")
    upstream.answer(error(503, f"stored-id-1 is busy at {upstream.url}", retry_in(0)), 503)
    upstream.stream(*saying("Two", id="stored-id-2"))
    reply = bench.ask("Second")
    markers = ["PRIVATE", "stored-id-1", "stored-id-2", "127.0.0.1", "Fake", "BaseHTTP"]
    own = everything(bench, reply.id)
    assert [marker for marker in markers if marker not in own] == []
    with closing(Teammates(bench)) as team:
        team.share()
        viewer = team.member("vera", "viewer")
        shown = everything(viewer, reply.id)
        viewer.http.post(f"/conversations/{bench.position['conversation']}/fork/")
        (copy_id,) = bench.server.sql("SELECT max(turn_id) FROM runs_run")[0]
        assert copy_id != reply.id
        forked = everything(viewer, copy_id)
    for text in (shown, forked):
        assert [marker for marker in markers if marker in text] == []
        assert "Second" in text
        assert "are left out" in text
        assert "not exactly" not in text
