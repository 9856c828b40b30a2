import asyncio
import json
import time

import aiohttp
import pytest

from playground.sandbox import pacing, scripted_text

SHAPES = ["markdown", "code", "json", "table", "list", "paragraph"]


@pytest.mark.parametrize("shape", SHAPES)
async def test_a_long_reply_has_exactly_the_chunks_asked_for(api, shape):
    answer = await api.ask(directive=f"chunks=400 size=20 seed=7 shape={shape}")

    assert [len(chunk) for chunk in answer.chunks] == [20] * 400
    assert answer.text == scripted_text(7, 400, 20, shape) != scripted_text(8, 400, 20, shape)
    assert "Simulated" in answer.text[:30]
    assert len({answer.text[start : start + 100] for start in range(7900)}) == 7900


def test_filler_is_well_formed_at_every_length():
    for length in range(1, 400):
        assert {len(scripted_text(length, length, 1, shape)) for shape in SHAPES} == {length}
        assert json.loads(scripted_text(length, length, 1, "json")) is not None
        assert scripted_text(length, length + 50, 1, "code").count("```") == 2


async def test_chunks_are_due_by_the_clock(api, monkeypatch):
    timetable = []

    async def record(pace, index):
        timetable.append((index, pace.interval, pace.stall, pace.stall_from))

    monkeypatch.setattr(pacing.Pace, "wait_for", record)
    await api.ask(directive="chunks=4 rate=2 stall=30", thinkingConfig={"thinkingBudget": 0})

    assert timetable[-4:] == [(index, 0.5, 30, 2) for index in range(4)]


async def test_a_late_chunk_does_not_delay_the_next(monkeypatch):
    waits = []

    async def record(seconds):
        waits.append(round(seconds, -2))

    pace = pacing.Pace(start=asyncio.get_running_loop().time() - 2000, interval=1000, stall=500, stall_from=4)
    monkeypatch.setattr(asyncio, "sleep", record)
    for index in range(1, 5):
        await pace.wait_for(index)

    assert waits == [-1000, 0, 1000, 2500]


@pytest.mark.parametrize("chunks", [0, 3])
async def test_a_cut_stream_has_no_finish_reason(api, chunks):
    answer = await api.ask(directive=f"cut={chunks}")

    assert (answer.status, len(answer.chunks)) == (200, chunks)
    assert "finishReason" not in answer.raw


async def test_a_cut_unary_reply_drops_the_connection(api):
    with pytest.raises(aiohttp.ClientPayloadError):
        await api.ask(directive="cut=3", stream=False)


async def test_an_error_can_follow_output(api):
    answer = await api.ask(directive="error=500 error_after=2")

    assert (answer.status, len(answer.chunks), answer.error["status"]) == (200, 2, "INTERNAL")


async def test_only_the_first_attempts_of_a_request_fail(api):
    statuses = [(await api.ask(text, "error=503 times=2")).status for text in "aabaa"]

    assert statuses == [503, 503, 503, 200, 200]


async def test_a_quota_error_states_its_kind_and_delay(api):
    quota, retry = (await api.ask(directive="error=429 daily retry=1.5")).error["details"]

    assert "PerDay" in quota["violations"][0]["quotaId"]
    assert retry == {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "1.5s"}


@pytest.mark.parametrize("stream", [True, False])
async def test_a_reply_or_a_prompt_can_be_blocked(api, stream):
    reply = await api.ask(directive="finish=SAFETY", stream=stream)
    prompt = await api.ask(directive="block=safety", stream=stream)

    assert reply.candidate["finishReason"] == prompt.last["promptFeedback"]["blockReason"] == "SAFETY"
    assert reply.candidate["safetyRatings"][0]["blocked"]
    assert (prompt.status, prompt.parts) == (200, [])


async def test_a_reply_can_be_split_into_exchanges(api):
    answers = [await api.ask(directive="continue=3", seed=5)]
    while token := answers[-1].candidate.get("continuationToken"):
        answers.append(await api.ask(directive="continue=3", seed=5, extra={"continuationToken": token}))

    assert [answer.candidate["finishReason"] for answer in answers] == ["CONTINUATION", "CONTINUATION", "STOP"]
    assert "".join(answer.text for answer in answers) == (await api.ask(seed=5)).text


async def test_stamps_say_when_each_chunk_was_written(api):
    before = time.time()
    await api.ask(directive="chunks=5 seed=9 stamp")
    stamps = (await api.request("GET", "/sandbox/stamps/9")).last["stamps"]

    assert len(stamps) == 5
    assert [before, *stamps] == sorted([before, *stamps])
    assert (await api.request("GET", "/sandbox/stamps/8")).status == 404
    assert (await api.request("GET", "/sandbox/stamps/9", headers={})).status == 403


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        ("speed=3", '"speed" is not an option'),
        ("chunks=many", "chunks must be a whole number from 1 to 100000"),
        ("delay=nan", "delay must be a number from 0 to 600"),
        ("chunks=100000 size=1000", "at most 4000000"),
        ("shape=round", "one of markdown, code"),
        ("error=200", "error must be one of 400"),
        ("stamp", "needs a seed"),
        ("daily", "needs error=429"),
        ("times=2", "times needs"),
        ("invalid", "needs a response schema"),
        ("x" * 600, "closing ]"),
        ("] [sandbox: cut=1", "one directive"),
    ],
    ids=lambda value: value[:24],
)
async def test_a_bad_directive_is_explained(api, directive, message):
    answer = await api.ask(directive=directive)

    assert answer.status == 400
    assert message in answer.error["message"]


async def test_stopping_does_not_wait_for_open_streams(api, running_sandbox):
    body = {"contents": [{"parts": [{"text": "[sandbox: chunks=4 stall=600]"}]}]}
    url = f"{api.url}/v1/models/gemini-3.5-flash:streamGenerateContent?alt=sse"
    async with api.session.post(url, json=body, headers={"x-goog-api-key": api.key}) as response:
        assert (await response.content.readline()).startswith(b"data: ")
        await asyncio.wait_for(running_sandbox[0].stop(), 20)
        with pytest.raises(aiohttp.ClientPayloadError):
            await response.read()
