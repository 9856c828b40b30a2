import asyncio
import io
import json
from datetime import timedelta
from unittest.mock import Mock

import httpx
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from playground.accounts.administration import deactivate, reactivate
from playground.audit.models import Entry
from playground.connections.models import Connection
from playground.core import limits
from playground.files.models import Attachment
from playground.gateway.models import Capture, Token
from playground.gateway.purging import purge_calls
from playground.gateway.serving import app
from playground.gateway.serving.admission import admit
from playground.gateway.serving.caller import Caller
from playground.gateway.serving.calls import Call
from playground.gateway.serving.errors import ApiError
from playground.gateway.serving.passage import Passage
from playground.gateway.tokens import digest_of, issue, revoke
from playground.runs import service
from playground.runs.models import Budget, Run, Spending, Turn
from playground.teams.signals import membership_changed
from tests.support.api import HELLO, WHOLE

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _no_launches(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(service, "_runner", Mock(channel="a-worker"))


@pytest.fixture
def secret(editor, shared):
    Connection.objects.update(allows_guests=True)
    return issue(Token(owner=editor, connection=shared, name="App", keep_days=2))


def start(secret, body=HELLO):
    call = Call("v1beta", "gemini-3.5-flash", "generateContent", False, secret, None)
    passage = Passage(call, body if isinstance(body, bytes) else json.dumps(body).encode(), Mock())
    admit(call, passage).store_the_rest()
    return passage


def refusal(*arguments):
    with pytest.raises(ApiError) as raised:
        start(*arguments)
    return raised.value.code, raised.value.reason


def test_a_token_is_stored_hashed_audited_and_marked_as_used(secret):
    start(secret)
    token = Token.objects.get()
    assert token.last_used_at
    revoke(token)
    assert [entry.action for entry in Entry.objects.order_by("pk")] == ["token.created", "token.revoked"]
    assert secret not in str([*Token.objects.values(), *Entry.objects.values()])
    assert refusal(secret) == (401, "API_KEY_INVALID")


def test_permission_is_asked_on_every_call(secret, team):
    Connection.objects.update(allows_guests=False)
    assert refusal(secret) == (403, "GUESTS_NOT_ALLOWED")
    team.memberships.filter(role="editor").update(role="viewer")
    assert refusal(secret) == (403, "CONNECTION_GONE")


def test_a_token_stays_dead_after_its_owner_was_deactivated(secret, editor, administrator):
    deactivate(administrator, editor)
    reactivate(administrator, editor)
    assert refusal(secret)[0] == 401


def test_a_token_stays_dead_after_its_owner_left_the_team(secret, editor, team):
    membership_changed.send(None, team=team, user=editor, role=None)
    assert refusal(secret)[0] == 401


def test_a_shared_key_opens_no_stored_resource_however_it_is_spelled(secret):
    assert refusal(secret, HELLO | {"cached_content": "cachedContents/x"}) == (403, "NOT_ALLOWED")
    assert refusal(secret, b'{"cachedContent": "cachedContents/x", "cachedContent": null}') == (400, "INVALID_JSON")
    assert refusal(secret, {"generationConfig": {}, "generation_config": {}}) == (400, "INVALID_JSON")
    assert not Turn.objects.exists()


def test_a_budget_adds_an_output_limit_and_refuses_what_it_cannot_cover(
    secret, team, django_capture_on_commit_callbacks
):
    Budget.objects.create(team=team, team_dollars="0.20")
    body = {"contents": [{"parts": [{"inlineData": {"mimeType": "image/png", "data": "AAAA"}}]}]}
    with django_capture_on_commit_callbacks(execute=True):
        passage = start(secret, body)
    run, job = service._runner.launch.call_args.args[:2]
    sent = json.loads(asyncio.run(passage.body_of(job.request)))
    assert sent == body | {"generationConfig": {"maxOutputTokens": run.output_allowance}}
    assert Spending.objects.get().input_tokens > 1000
    assert refusal(secret, HELLO | {"generationConfig": {"maxOutputTokens": 60_000}}) == (429, "BUDGET_EXCEEDED")


def test_calls_at_once_are_limited(secret, monkeypatch):
    monkeypatch.setattr(limits, "API_CALLS_AT_ONCE_PER_USER", 1)
    start(secret)
    assert refusal(secret) == (429, "TOO_MANY_CALLS")


def test_expired_calls_go_with_their_files_and_then_their_revoked_token(secret, client, editor):
    start(secret, {"contents": [{"parts": [{"inlineData": {"mimeType": "text/plain", "data": "AAAA"}}]}]})
    Run.objects.update(status="complete")
    revoke(Token.objects.get())
    purge_calls()
    assert Attachment.objects.count() == Token.objects.count() == 1
    assert Capture.objects.get().expires_at == Run.objects.get().started_at + timedelta(days=2)

    Capture.objects.update(expires_at=timezone.now())
    client.force_login(editor)
    assert client.get(Capture.objects.get().get_absolute_url()).status_code == 404
    purge_calls()
    assert not any(model.objects.exists() for model in (Capture, Turn, Attachment, Token))


def test_the_list_is_filtered_and_paged_in_a_fixed_number_of_queries(
    secret, client, editor, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr("playground.gateway.views.calls.CALLS_PER_PAGE", 12)
    for _ in range(14):
        start(secret)
    Run.objects.filter(pk=Run.objects.first().pk).update(status="failed")
    client.force_login(editor)

    def listed(**query):
        return len(client.get("/api/captured/", query).context["rows"])

    with django_assert_max_num_queries(10):
        assert listed() == 12
    assert (listed(status="failed"), listed(status="running", page=2), listed(token="nonsense")) == (1, 1, 0)


def test_createtoken_works_before_the_first_start(administrator, owner, monkeypatch):
    def connection_for(username):
        call_command("createtoken", username, stdout=(out := io.StringIO()))
        return Token.objects.get(digest=digest_of(out.getvalue().removesuffix("\n"))).connection

    assert connection_for("owner").is_simulated
    monkeypatch.setenv("GEMINI_API_KEY", "a-key-that-is-never-sent")
    assert connection_for("administrator").is_from_environment
    with pytest.raises(CommandError, match="Guests may run on it"):
        connection_for("owner")
    monkeypatch.delenv("GEMINI_API_KEY")
    assert connection_for("administrator").is_from_environment


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_is_declared(monkeypatch):
    async def anyone(call):
        pass

    async def pieces():
        while True:
            yield b"x" * 10

    monkeypatch.setattr(limits, "API_BODY_BYTES", 25)
    monkeypatch.setattr(app, "_authenticate", anyone)
    api = app.Api(None)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(api), headers={"x-goog-api-key": "k"}) as client:
        for content in (b"x" * 26, pieces()):
            assert (await client.post(f"http://testserver{WHOLE}", content=content)).json()["error"]["code"] == 413
    assert api._held_bytes == 0


async def test_a_caller_that_stops_reading_is_waited_for_and_then_given_up(monkeypatch):
    sent = []

    async def stuck(message):
        sent.append(message)
        await asyncio.Event().wait()

    monkeypatch.setattr(limits, "API_SILENCE_SECONDS", 0.01)
    caller = Caller(stuck)
    await caller.write(b"x" * limits.MEGABYTE)
    assert caller.gone.is_set()
    assert len(sent) == 1
