from tests.support.files import image
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench import eventually

SIGNED = {"text": "", "thoughtSignature": "QUJD"}


def turns(body):
    return [(content["role"], content["parts"]) for content in body["contents"]]


def user(text):
    return "user", [{"text": text}]


def test_parts_and_signatures_go_back_as_they_came(bench, upstream):
    upstream.stream(chunk({"text": "Hm", "thought": True}), chunk("a"), chunk("b"), chunk(SIGNED, finish="STOP"))
    bench.ask("One", attachments=[bench.upload("a.png", image())])
    first_prompt = upstream.last_body["contents"][0]["parts"]
    upstream.say("c")
    bench.ask("Two")
    parts = [{"text": "Hm", "thought": True}, {"text": "ab"}, SIGNED]
    assert turns(upstream.last_body) == [("user", first_prompt), ("model", parts), user("Two")]


def test_a_reply_stopped_before_its_first_token_is_not_in_the_next_request(bench, upstream):
    upstream.stream(PAUSE)
    run = bench.start("One")
    eventually(lambda: upstream.asked)
    bench.http.post(f"/runs/{run}/stop/")
    assert bench.ended(run).status == "stopped"
    upstream.say("Fine")
    bench.ask("continue")
    assert turns(upstream.last_body) == [user("One"), user("continue")]


def test_failed_replies_and_blocked_prompts_are_left_out_and_interrupted_ones_stay(bench, upstream):
    upstream.stream(chunk("Lost"), error(500, "no"))
    upstream.stream({"promptFeedback": {"blockReason": "SAFETY"}})
    upstream.stream(chunk("Half"))
    upstream.say("Fine")
    replies = [bench.ask(prompt) for prompt in ("One", "Rude", "Three", "Four")]
    assert [reply.status for reply in replies] == ["failed", "blocked", "interrupted", "complete"]
    assert "The prompt was blocked" in replies[1].text
    assert turns(upstream.last_body) == [user("One"), user("Three"), ("model", [{"text": "Half"}]), user("Four")]


def test_refused_signatures_can_be_dropped_for_good(bench, upstream):
    upstream.stream(chunk("a", SIGNED, finish="STOP"))
    bench.ask("One")
    upstream.answer(error(400, "Corrupted thought signature."), 400)
    refused = bench.ask("Two")
    assert "Retry without signatures" in refused.text

    upstream.stream(chunk("b", SIGNED, finish="STOP"))
    bench.retry(refused, without_signatures="on")
    upstream.say("c")
    bench.ask("Three")
    assert turns(upstream.last_body) == [
        *(user("One"), ("model", [{"text": "a"}])),
        *(user("Two"), ("model", [{"text": "b"}, SIGNED])),
        user("Three"),
    ]


def test_retry_uses_the_current_settings_and_keeps_the_earlier_reply_with_its_own(bench, upstream):
    upstream.stream(chunk("Half an answer"))
    first = bench.ask("One", temperature="0.25")
    upstream.say("A whole answer")
    second = bench.retry(first, temperature="0.75")
    assert turns(upstream.last_body) == [user("One")]
    assert "2 / 2" in bench.page()
    assert "0.25" in bench.page(f"/runs/{first.id}/details/")
    assert "0.75" in bench.page(f"/runs/{second.id}/details/")

    bench.post(f"/turns/{first.id}/switch/")
    assert "Half an answer" in bench.page()
    assert "A whole answer" not in bench.page()
