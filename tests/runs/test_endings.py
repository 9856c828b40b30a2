import base64
import json
import os

import pytest

from playground.runs.events import unpack
from tests.support.files import image
from tests.support.upstream import PAUSE, RESET, chunk, error, retry_in
from tests.support.workbench import eventually

KEY = "a-key-for-the-fake-upstream"
BUSY = error(503, "busy")


def test_a_reply_shows_its_tokens_and_cost(bench, upstream):
    usage = {"promptTokenCount": 100_000, "cachedContentTokenCount": 90_000, "toolUsePromptTokenCount": 5000}
    usage |= {"candidatesTokenCount": 20_000, "thoughtsTokenCount": 30_000}
    upstream.stream(chunk({"text": "Hmm", "thought": True}), chunk("**Hi**", finish="STOP", usageMetadata=usage))
    reply = bench.ask("Hello")
    assert "105,000 in (90,000 cached) · 20,000 out · 30,000 thinking $0.49" in reply.text
    assert "to first token" in reply.text
    assert "data-thought><p>Hmm</p>" in reply.html
    assert "data-answer><p><strong>Hi</strong></p>" in reply.html
    assert bench.raw_text(reply.id) == "**Hi**"


def test_an_unpriced_model_shows_its_cost_as_unknown(bench, upstream):
    upstream.stream(chunk("Hi", finish="STOP", usageMetadata={"promptTokenCount": 5}))
    assert "cost unknown" in bench.ask("Hello", model="mystery").text


def test_thinking_that_uses_the_limit_is_explained_with_a_higher_one(bench, upstream):
    upstream.stream(chunk(finish="MAX_TOKENS", usageMetadata={"thoughtsTokenCount": 2999}))
    reply = bench.ask("Hello", max_output_tokens="3000")
    assert reply.status == "truncated"
    assert "Thinking used the whole output limit" in reply.text
    assert "Retry with 16,384 tokens" in reply.text


@pytest.mark.parametrize("failure", [BUSY, json.dumps(BUSY, indent=2).encode()], ids=["event", "bare"])
def test_an_error_after_text_keeps_the_text_and_is_not_retried(bench, upstream, failure):
    upstream.stream(chunk("So far"), failure)
    reply = bench.ask("Hello")
    assert (reply.status, len(upstream.asked)) == ("failed", 1)
    assert "So far" in reply.text
    assert "HTTP 503 busy" in reply.text


@pytest.mark.parametrize("end", [[], [RESET], [b'data: {"candidates": [{"con']], ids=["closed", "reset", "mid-event"])
def test_a_cut_stream_keeps_its_text_and_is_interrupted(bench, upstream, end):
    upstream.stream(chunk("So far"), *end)
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id), len(upstream.asked)) == ("interrupted", "So far", 1)


def test_a_blocked_answer_says_why_with_its_ratings(bench, upstream):
    rating = {"category": "HARM_CATEGORY_HATE_SPEECH", "probability": "HIGH", "blocked": True}
    upstream.stream({"candidates": [{"finishReason": "SAFETY", "safetyRatings": [rating]}]})
    reply = bench.ask("Hello")
    assert reply.status == "blocked"
    assert "A safety filter blocked it" in reply.text
    assert "Hate speech: high risk (blocked)" in reply.text


def test_each_candidate_stands_on_its_own(bench, upstream):
    upstream.stream(
        chunk("One"), chunk("Two", index=1), chunk(" more", finish="STOP"), chunk(index=1, finish="RECITATION")
    )
    reply = bench.ask("Hello", candidate_count="2")
    assert [bench.raw_text(reply.id, index) for index in (0, 1)] == ["One more", "Two"]
    assert "Candidate 2 Two The answer was blocked" in reply.text


def test_a_refusal_before_output_is_retried_with_a_countdown(bench, upstream):
    upstream.answer(error(429, "slow down", retry_in(2)), 429)
    upstream.stream(chunk(), error(503, "busy", retry_in(0)))
    upstream.say("At last")
    run = bench.start("Hello")
    assert "(retry 1 of 3)" in bench.showing(run, "Too many requests. Retrying in").text
    assert (bench.ended(run).status, bench.raw_text(run), len(upstream.asked)) == ("complete", "At last", 3)
    [(packed,)] = bench.server.sql("SELECT packed FROM runs_eventlog WHERE run_id = ?", run)
    first, second, _ = [event.at_ms for event in unpack(packed) if event.kind == "sent"]
    assert second - first >= 1990


def test_retries_end(bench, upstream):
    for _ in range(4):
        upstream.answer(error(503, "busy", retry_in(0)), 503)
    reply = bench.ask("Hello")
    assert (reply.status, len(upstream.asked)) == ("failed", 4)
    assert "Retry" in reply.text


@pytest.mark.parametrize(
    ("status", "details", "words"),
    [
        (429, [retry_in(0), {"violations": [{"quotaId": "RequestsPerDay"}]}], "The daily quota is used up"),
        (429, [retry_in(76072)], "a pause of 21 h 7 min"),
        (402, [], "run out of credit"),
        (400, [], "The request was refused"),
    ],
)
def test_what_waiting_will_not_mend_is_not_retried(bench, upstream, status, details, words):
    upstream.answer(error(status, "no", *details), status)
    reply = bench.ask("Hello")
    assert (reply.status, len(upstream.asked)) == ("failed", 1)
    assert words in reply.text


def test_an_echoed_key_is_stored_and_shown_nowhere(bench, upstream):
    upstream.answer(error(400, f"API key not valid: {KEY}", {"detail": f"Invalid API key: {KEY}"}), 400)
    reply = bench.ask("Hello")
    [(packed, failure)] = bench.server.sql(
        "SELECT packed, failure FROM runs_eventlog JOIN runs_run ON run_id = turn_id WHERE run_id = ?", reply.id
    )
    assert "The API key was refused" in reply.text
    details = bench.page(f"/runs/{reply.id}/details/")
    assert KEY not in "".join([bench.page(), details, str(unpack(packed)), failure, bench.server.output()])


def test_a_long_answer_continues_by_its_token(bench, upstream):
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 100}
    first = chunk("First half", finish="CONTINUATION", usageMetadata=usage)
    first["candidates"][0]["continuationToken"] = "more"
    upstream.stream(first)
    upstream.stream(chunk(", second half", finish="STOP", usageMetadata=usage))
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id)) == ("complete", "First half, second half")
    assert upstream.last_body == upstream.asked[0].body | {"continuationToken": "more"}
    assert "20 in · 200 out" in reply.text


def test_stop_keeps_the_partial_reply_and_closes_the_upstream_call(bench, upstream):
    upstream.stream(chunk("So far"), PAUSE)
    run = bench.start("Hello")
    bench.showing(run, "So far")
    bench.http.post(f"/runs/{run}/stop/").raise_for_status()
    assert (bench.ended(run).status, bench.raw_text(run)) == ("stopped", "So far")
    assert upstream.asked[0].hung_up.wait(10)


def test_stop_ends_a_countdown(bench, upstream):
    upstream.answer(error(429, "slow down", retry_in(80)), 429)
    run = bench.start("Hello")
    bench.showing(run, "Retrying in")
    bench.http.post(f"/runs/{run}/stop/")
    reply = bench.ended(run)
    assert (reply.status, len(upstream.asked)) == ("stopped", 1)
    assert "Retrying" not in reply.text


def test_large_media_becomes_a_file_and_goes_back_with_its_signature(bench, upstream):
    data = base64.b64encode(image() + os.urandom(7_500_000)).decode()
    part = {"inlineData": {"mimeType": "image/png", "data": data}, "thoughtSignature": "QUJD" * 375_000}
    upstream.stream(chunk(part, finish="STOP"))
    reply = bench.ask("Draw")
    assert len(reply.html) < 10_000
    url = reply.html.split('<img src="')[1].split('"')[0]
    assert bench.http.get(url).content == base64.b64decode(data)
    upstream.say("Done")
    bench.ask("Again")
    assert upstream.last_body["contents"][1] == {"role": "model", "parts": [part]}


def test_an_upstream_cannot_name_a_stored_file(bench, upstream):
    reference = {"attachment": bench.upload("private.png", image())}
    upstream.stream(chunk({"inlineData": {"mimeType": "image/png", "data": reference}}, finish="STOP"))
    assert reference["attachment"] not in bench.ask("Draw").html
    upstream.say("Done")
    assert bench.ask("Again").status == "complete"
    assert [content["parts"] for content in upstream.last_body["contents"]] == [[{"text": "Draw"}], [{"text": "Again"}]]


def test_nul_and_half_a_surrogate_pair_lose_no_reply(bench, upstream):
    odd = "a\0b\ud83d"
    upstream.stream(chunk(odd, {odd: odd}, modelVersion=odd), chunk("!", finish=odd))
    reply = bench.ask("x\0y")
    assert bench.raw_text(reply.id) == "a\ufffdb\ufffd!"
    assert "x\ufffdy" in bench.page()
    assert "a\ufffdb" in bench.page(f"/runs/{reply.id}/details/")
    upstream.answer(error(400, odd), 400)
    assert "a\ufffdb" in bench.ask("Next").text
    assert upstream.last_body["contents"][1]["parts"][0] == {"text": odd}


def test_patches_are_numbered_from_the_snapshot(bench, upstream):
    upstream.stream(chunk("One"), PAUSE, chunk(" two"), PAUSE, chunk(" three", finish="STOP"))
    run = bench.start("Hello")
    bench.showing(run, "One")
    with bench.socket() as socket:
        socket.send(json.dumps({"watch": run}))
        pushes = [json.loads(socket.recv(30))]
        upstream.resume()
        pushes.append(json.loads(socket.recv(30)))
        upstream.resume()
        eventually(lambda: pushes.append(json.loads(socket.recv(30))) or "ended" in pushes[-1])
    numbers = [push["number"] for push in pushes[:-1]]
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    assert "One" not in json.dumps(pushes[1:])
    assert 'data-status="complete"' in pushes[-2]["ops"][-1][1]
