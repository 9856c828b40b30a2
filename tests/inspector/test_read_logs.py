import json
import uuid
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.gemini.endpoint import Endpoint
from playground.gemini.extra import HIDDEN_HEADER
from playground.gemini.headers import harmless
from playground.gemini.settings import Settings
from playground.inspector.placeholders import with_placeholders
from playground.runs.jobs import Prompt, prepare_job, store_prompt, store_run
from playground.runs.models import Budget, Run, Thread
from tests.support.shared_conversation import add_prompt, add_reply, client_of
from tests.support.team_connections import shared, team  # noqa: F401
from tests.support.upstream import chunk

MODEL = "gemini-3.5-flash"


@pytest.fixture
def conversation(owner):
    return Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title="Long")


def test_a_long_log_and_a_long_prompt_of_an_early_version_come_in_pages(owner, conversation):
    prompt = add_prompt(conversation.thread, None, owner, "word " * 40_000 + "END")
    id = add_reply(prompt, *[chunk("a")] * 10_000, chunk("LAST", finish="STOP")).pk
    client = client_of(owner)
    request, first = client.get(f"/runs/{id}/request/").text, client.get(f"/runs/{id}/timeline/").text
    assert "no checksum" in request
    assert len(request) < 30_000
    assert "END" in client.get(f"/runs/{id}/request/?start=200000").text
    assert first.count("<li ") == 100
    assert "LAST" in client.get(f"/runs/{id}/timeline/?start=99999999").text
    assert len(client.get(f"/runs/{id}/events/").json()) == 10_002
    assert client.get(f"/runs/{id}/timeline/?start=x").status_code == 400


def test_a_draft_save_takes_no_more_queries_as_the_conversation_grows(owner, conversation):
    client, tip, counts = client_of(owner), None, []
    for turns in (1, 20):
        for _ in range(turns):
            first = tip is None
            tip = Run.objects.get(pk=add_reply(add_prompt(conversation.thread, tip, owner), chunk("a")).pk).turn
            if first:
                start_lane(conversation, tip, {})
        Run.objects.update(input_tokens=70, output_tokens=7)
        form = {"conversation": conversation.pk, "tip": tip.pk, "model": MODEL, "prompt": f"{turns:04}"}
        with CaptureQueriesContext(connection) as queries:
            assert "about 78 tokens" in client.post("/draft/", form).text
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_the_preview_has_the_limit_that_a_budget_adds(owner, team, shared):  # noqa: F811
    Budget.objects.create(team=team, team_dollars=Decimal("0.10"))
    form = {"conversation": uuid.uuid4(), "connection": shared.pk, "model": MODEL, "prompt": "Hello"}
    previewed = client_of(owner).post("/next-request/body/", form).content
    job = prepare_job(owner, shared, Settings(model=MODEL, stream=False), None, Prompt("Hello"))
    run = store_run(job, store_prompt(owner, Thread.objects.create().pk, None, Prompt("Hello")), "")
    assert b"maxOutputTokens" in previewed
    assert previewed == json.dumps(job.within(run.output_allowance).request.body, separators=(",", ":")).encode()


def test_secrets_in_a_body_get_names():
    body = {"tools": [{"headers": {"X-Key": HIDDEN_HEADER}}], "webhook_config": {"uris": ["[key hidden]", "https://a"]}}
    named, placeholders = with_placeholders(body | {"input": HIDDEN_HEADER})
    assert [each.variable for each in placeholders] == ["MCP_HEADER_1", "INBOX_URL"]
    assert named["tools"] == [{"headers": {"X-Key": "<MCP_HEADER_1>"}}]
    assert (named["webhook_config"]["uris"], named["input"]) == (["<INBOX_URL>", "https://a"], HIDDEN_HEADER)


def test_response_headers_lose_cookies_and_whatever_repeats_a_secret():
    endpoint = Endpoint("https://a.example", "sk/key-0123456789", other_secrets=("Bearer mcp-secret",))
    headers = {"set-cookie": "a=b", "x-echo": "?key=sk%2Fkey-0123456789", "x-tool": "mcp-secret", "retry-after": "3"}
    assert harmless(headers.items(), endpoint) == {"retry-after": "3"}
