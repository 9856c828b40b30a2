"""Refusals, faults and storage of the sandbox's Interactions, in plain HTTP."""

import asyncio
import json
import os
import stat
import sys
from dataclasses import dataclass

import aiohttp
import pytest

from playground.sandbox import Sandbox, scripted_text
from playground.sandbox.interactions import store

MODEL = "gemini-3.5-flash"
AGENT = "deep-research-preview-04-2026"
FILLER = scripted_text(3, 10, 20, "markdown")
FUNCTION = {"type": "function", "name": "add"}
PROMPT = {"type": "user_input", "content": [{"type": "text", "text": "Hi [sandbox: rate=0]"}]}
CALL = {"type": "function_call", "id": "a", "name": "add", "arguments": {}}
SIGNED_CALL = CALL | {"signature": "skip_thought_signature_validator"}
RESULT = {"type": "function_result", "call_id": "a", "result": "5"}


@dataclass
class Client:
    session: aiohttp.ClientSession
    url: str
    key: str

    async def send(self, method, path="", **options):
        """The status, and the JSON body or the stream's events."""
        url = f"{self.url}/v1beta/interactions{path}"
        async with self.session.request(method, url, headers={"x-goog-api-key": self.key}, **options) as response:
            self.headers = response.headers
            if response.content_type != "text/event-stream":
                return response.status, await response.json()
            frames = [frame.split("\ndata: ") for frame in (await response.text()).split("\n\n") if frame]
        events = [{"event_type": "done"} if data == "[DONE]" else json.loads(data) for _, data in frames]
        assert [name for name, _ in frames] == [f"event: {event['event_type']}" for event in events]
        return response.status, events

    async def create(self, directive="", **fields):
        body = {"model": MODEL, "input": f"[sandbox: rate=0 seed=3 chunks=10 {directive}]", **fields}
        return (await self.send("POST", json=body))[1]

    async def get(self, interaction):
        return (await self.send("GET", f"/{interaction['id']}"))[1]

    async def stream(self, interaction, after=()):
        cursor = {"last_event_id": after[-1]["event_id"]} if after else {}
        return (await self.send("GET", f"/{interaction['id']}", params={"stream": "true", **cursor}))[1]


@pytest.fixture
def client(api):
    return Client(api.session, api.url, api.key)


def text_of(events):
    return "".join(event.get("delta", {}).get("text", "") for event in events)


def answer_of(interaction):
    return "".join(step["content"][0]["text"] for step in interaction["steps"] if step["type"] == "model_output")


@pytest.mark.parametrize(
    "given",
    [
        "Hi [sandbox: rate=0]",
        PROMPT["content"][0],
        PROMPT["content"],
        [PROMPT],
        [PROMPT, SIGNED_CALL, RESULT],
        [PROMPT, SIGNED_CALL, {"type": "user_input", "content": [RESULT]}],
        [PROMPT, CALL, RESULT, PROMPT],
    ],
)
async def test_every_form_of_input_is_answered(client, given):
    answer = await client.create(input=given, webhook_config={"uris": ["https://example.com/hook"]})

    assert answer_of(answer).startswith("*Simulated reply")


@pytest.mark.parametrize(
    ("fields", "status", "code", "words"),
    [
        ({"contents": []}, 400, "parameter_unknown", "'contents'"),
        ({"generation_config": {"top_k": 3}}, 400, "parameter_unknown", "'top_k' at 'generation_config'"),
        ({"generation_config": {"temperature": 3}}, 400, "invalid_request", "range"),
        ({"generation_config": {"thinking_level": "HIGH"}}, 400, "invalid_request", "Supported values"),
        ({"generation_config": {"thinking_level": "xhigh"}}, 400, "invalid_request", "thinking level"),
        ({"model": "gemini-0"}, 404, "model_not_found", "gemini-0"),
        ({"model": None}, 400, "invalid_request", "Exactly one"),
        ({"agent": AGENT}, 400, "invalid_request", "Exactly one"),
        ({"agent_config": {"type": "dynamic"}}, 400, "invalid_request", "agent_config"),
        ({"background": True, "store": False}, 400, "invalid_request", "'store'"),
        ({"model": None, "agent": AGENT}, 400, "invalid_request", "background"),
        ({"model": None, "agent": AGENT, "generation_config": {}}, 400, "invalid_request", "generation_config"),
        ({"model": None, "agent": AGENT, "background": True, "tools": [FUNCTION]}, 400, "invalid_request", "Custom"),
        ({"previous_interaction_id": "../secret-key"}, 404, "not_found", "not found"),
        ({"tools": [FUNCTION, FUNCTION]}, 400, "invalid_request", "Duplicate"),
        ({"tools": [{"type": "teleport"}]}, 400, "invalid_request", "tools[0].type"),
        ({"response_format": {"type": "image"}}, 400, "invalid_request", "text output"),
        ({"response_format": {"type": "text", "schema": {}}}, 400, "invalid_request", "application/json"),
        ({"continuation_token": "AAAA"}, 400, "invalid_request", "continuation token"),
        ({"input": None}, 400, "invalid_request", "'input'"),
        ({"input": 5}, 400, "invalid_request", "'input'"),
        ({"input": [PROMPT, *PROMPT["content"]]}, 400, "invalid_request", "mixture"),
        ({"input": {"type": "image", "mime_type": "image/png", "data": "!"}}, 400, "invalid_request", "base64"),
        ({"input": {"type": "video", "uri": "files/gone"}}, 403, "permission_denied", "gone"),
        ({"input": [PROMPT, {"type": "model_output"}]}, 400, "invalid_request", "must end"),
        ({"input": [PROMPT, RESULT]}, 400, "invalid_request", "follows no function call"),
        ({"input": [PROMPT, SIGNED_CALL, PROMPT]}, 400, "invalid_request", "Missing: a"),
        ({"input": [PROMPT, SIGNED_CALL, CALL | {"id": "b"}, RESULT]}, 400, "invalid_request", "Missing: b"),
        ({"input": [PROMPT, CALL, RESULT]}, 400, "invalid_request", "missing a signature"),
        ({"input": [PROMPT, {"type": "thought", "signature": "AAAA"}, PROMPT]}, 400, "invalid_request", "Corrupted"),
        ({"input": "[sandbox: resume=maybe]"}, 400, "invalid_request", "resume must be one of"),
        ({"input": "[sandbox: status=queued]"}, 400, "invalid_request", "background"),
        ({"input": "[sandbox: block=SAFETY]"}, 400, "safety", "blocked"),
        ({"input": "[sandbox: error=429 daily]"}, 429, "quota_exceeded", "quota"),
    ],
)
async def test_a_bad_create_is_refused_in_the_interactions_shape(client, fields, status, code, words):
    got, body = await client.send("POST", json={"model": MODEL, "input": "Hi", **fields})

    assert (got, body["error"]["code"], set(body["error"])) == (status, code, {"code", "message"})
    assert words in body["error"]["message"]


async def test_a_running_interaction_cannot_be_chained_and_an_ended_one_cannot_be_cancelled(client):
    running = await client.create("status=in_progress", background=True)
    assert "still in progress" in (await client.create(previous_interaction_id=running["id"]))["error"]["message"]

    assert (await client.send("POST", f"/{running['id']}/cancel"))[1]["status"] == "cancelled"
    assert (await client.send("POST", f"/{running['id']}/cancel"))[1]["error"]["code"] == "failed_precondition"
    assert (await client.create(previous_interaction_id=running["id"]))["status"] == "completed"


@pytest.mark.parametrize(
    "query", ["last_event_id=v1_1_0", "stream=true&last_event_id=x", "stream=true&last_event_id=v1_999_0"]
)
async def test_a_bad_cursor_is_refused(client, query):
    assert (await client.send("GET", f"/{(await client.create())['id']}?{query}"))[0] == 400


async def test_an_expired_interaction_cannot_be_chained(client):
    first = await client.create("expire")

    assert (await client.create(previous_interaction_id=first["id"]))["error"]["code"] == "not_found"


@pytest.mark.parametrize(
    ("directive", "status", "errors"),
    [
        ("finish=MAX_TOKENS", "incomplete", []),
        ("finish=RECITATION", "failed", ["recitation"]),
        ("status=failed", "failed", ["api_error"]),
        ("status=budget_exceeded", "budget_exceeded", []),
        ("continue=2", "requires_continuation", []),
    ],
)
async def test_a_stream_ends_in_the_status_asked_for(client, directive, status, errors):
    *_, completed, done = await client.create(directive, stream=True)
    ended = completed["interaction"]

    assert (ended["status"], [error["code"] for error in ended.get("errors", [])]) == (status, errors)
    assert done == {"event_type": "done"}


async def test_an_error_midway_breaks_the_stream_and_fails_the_interaction(client):
    events = await client.create("error_after=3", stream=True)
    stored = await client.get(events[0]["interaction"])

    assert events[-1]["error"]["code"] == "service_unavailable"
    assert (stored["status"], answer_of(stored), text_of(events)) == ("failed", FILLER[:60], FILLER[:60])


async def test_only_the_first_attempts_fail_and_only_accepted_creates_count(client, api):
    assert (await client.create("error=429 retry=2 times=1"))["error"]["code"] == "rate_limit_exceeded"
    assert client.headers["Retry-After"] == "2"
    assert answer_of(await client.create("error=429 retry=2 times=1")) == FILLER
    assert (await api.request("GET", "/sandbox/interactions")).last["creates"] == 1


async def test_a_cut_ends_a_foreground_answer_early(client):
    events = await client.create("cut=2", stream=True)

    assert (text_of(events), events[-1]["event_type"]) == (FILLER[:40], "step.delta")
    with pytest.raises(aiohttp.ClientPayloadError):
        await client.create("cut=2")


async def test_the_background_continues_by_itself(client):
    started = await client.create("continue=3", background=True)
    await client.stream(started)
    ended = await client.get(started)

    assert (ended["status"], answer_of(ended)) == ("completed", FILLER)
    assert [step["type"] for step in ended["steps"]].count("model_output") == 3


async def test_a_resumed_stream_can_be_refused_while_polling_works(client):
    started = await client.create("cut=2 resume=refuse", background=True)
    before = await client.stream(started)

    assert (await client.stream(started, before))["error"]["message"] == "Precondition check failed."
    assert answer_of(await client.get(started)) == FILLER


async def test_a_resumed_stream_can_time_out_without_ending_the_run(client):
    started = await client.create("cut=2 resume=timeout", background=True)
    after = await client.stream(started, await client.stream(started))

    assert [event["error"]["code"] for event in after] == ["gateway_timeout"]
    assert (await client.get(started))["status"] == "completed"


async def test_a_resumed_stream_can_replay_under_new_indexes(client):
    started = await client.create("cut=2 resume=replay", background=True)
    after = await client.stream(started, await client.stream(started))

    assert after[0] == {"index": 1, "event_type": "step.stop"}
    assert [event["index"] for event in after if event["event_type"] == "step.start"] == [2, 3]
    assert text_of(after) == answer_of(await client.get(started)) == FILLER


async def test_a_cancel_keeps_what_was_written(client):
    started = await client.create("stall=600 cut=3", background=True)
    await client.stream(started)
    _, cancelled = await client.send("POST", f"/{started['id']}/cancel")

    assert answer_of(cancelled) == answer_of(await client.get(started)) == FILLER[:100]


async def test_a_background_run_goes_on_after_the_sandbox_is_killed(api, tmp_path):
    folder = tmp_path / "kept"
    command = ("-m", "playground.sandbox", "--key", "old", "--folder", folder)
    process = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=asyncio.subprocess.PIPE)
    try:
        old = Client(api.session, (await process.stdout.readline()).decode().strip(), "old")
        started = await old.create("cut=3 stall=1", background=True)
        before = await old.stream(started)
    finally:
        process.kill()
        await process.wait()

    sandbox = Sandbox(key="new", folder=folder)
    new = Client(api.session, await sandbox.start(), "new")
    after = await new.stream(started, before)
    chained = await new.create(input=[PROMPT], previous_interaction_id=started["id"])
    await new.send("DELETE", f"/{started['id']}")
    await sandbox.stop()

    assert text_of(before + after) == FILLER
    assert "prompt 2 of" in answer_of(chained)
    (kept,) = folder.glob("v1_*")
    assert kept.name == f"{chained['id']}.json"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, kept)] == [0o700, 0o600]


@pytest.mark.parametrize(("limit", "value"), [("MAX_RECORDS", 1), ("MAX_BYTES", 4_000)])
async def test_the_oldest_interactions_make_room(client, monkeypatch, limit, value):
    monkeypatch.setattr(store, limit, value)
    first, second = await client.create(), await client.create()

    assert (await client.get(first))["error"]["code"] == "not_found"
    assert (await client.get(second))["status"] == "completed"


async def test_old_damaged_and_half_written_files_count_as_expired(api, tmp_path):
    for name in ("v1_old.json", "v1_damaged.json", "v1_half.new"):
        (tmp_path / name).write_text("{")
    os.utime(tmp_path / "v1_old.json", (0, 0))
    sandbox = Sandbox(key="k", folder=tmp_path)
    answer = await Client(api.session, await sandbox.start(), "k").get({"id": "v1_damaged"})
    await sandbox.stop()

    assert answer["error"]["code"] == "not_found"
    assert [file.name for file in tmp_path.glob("v1_*")] == ["v1_damaged.json"]
