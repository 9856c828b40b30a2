import asyncio
import json
import socket
import stat
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from standardwebhooks import Webhook

from playground.gemini.endpoint import Endpoint
from playground.gemini.signatures import matches_key, matches_secret, schemes
from playground.gemini.webhooks_api import EVENTS, REVOCATIONS, WebhooksApi
from playground.sandbox import Sandbox
from playground.sandbox.webhooks import agenda, courier, posting

PATIENCE_SECONDS = 20


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def event(self):
        return json.loads(self.body)


class Receiver:
    """Answers with `status`, or never while that is None."""

    def __init__(self):
        self.status, self.queue = 204, asyncio.Queue()

    async def handle(self, request):
        headers, status = {name.lower(): value for name, value in request.headers.items()}, self.status
        self.queue.put_nowait(Received(request.path, headers, await request.read()))
        if status is None:
            await asyncio.Event().wait()
        return web.Response(status=status, headers={"Location": "/elsewhere"})

    async def next(self):
        return await asyncio.wait_for(self.queue.get(), PATIENCE_SECONDS)


class Project(WebhooksApi):
    async def run(self, directive="", **fields):
        body = {"model": "gemini-3.5-flash", "input": f"Use add [sandbox: rate=0 {directive}]", "background": True}
        return (await self._call("POST", "interactions", body | fields))["id"]

    async def cancel(self, interaction_id):
        await self._call("POST", f"interactions/{interaction_id}/cancel")

    async def becomes(self, webhook, state):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (await self.get(webhook.id)).state != state:
                pass


@asynccontextmanager
async def project_at(url, key):
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        yield Project(client, Endpoint(url, key))


@pytest.fixture
async def project(api):
    async with project_at(api.url, api.key) as opened:
        yield opened


@pytest.fixture
async def receiver():
    receiver = Receiver()
    async with RawTestServer(receiver.handle) as server:
        receiver.url = str(server.make_url("/"))
        yield receiver


@pytest.fixture
async def webhook(project, receiver):
    return await project.create("", receiver.url, EVENTS)


async def test_a_ping_is_signed_with_every_unexpired_secret(project, receiver, webhook, google):
    secrets, verdicts = [webhook.new_secret], []
    for revocation in REVOCATIONS:
        secrets.append(await project.rotate(webhook.id, revocation))
        await google.client.webhooks.ping(id=webhook.id)
        ping = await receiver.next()
        verdicts.append([matches_secret(secret, ping.headers, ping.body) for secret in secrets])

    assert verdicts == [[True, True], [False, False, True]]
    assert Webhook(secrets[-1]).verify(ping.body, ping.headers)["type"] == "ping"
    assert ping.headers["content-type"] == "application/json"


@pytest.mark.parametrize(
    ("directive", "fields", "status", "details"),
    [
        ("delay=0.2", {}, "completed", set()),
        ("", {"background": False}, "completed", set()),
        ("error_after=1", {}, "failed", {"error_code", "error_message"}),
        ("", {"tools": [{"type": "function", "name": "add"}]}, "requires_action", set()),
    ],
)
async def test_an_ending_is_delivered_once_it_can_be_read(
    api, project, receiver, webhook, directive, fields, status, details
):
    interaction_id = await project.run(directive, **fields)
    received = await receiver.next()
    event = Webhook(webhook.new_secret).verify(received.body, received.headers)

    assert (event["type"], event["data"].pop("id")) == (f"interaction.{status}", interaction_id)
    assert set(event["data"]) == details
    assert (await api.request("GET", f"/v1beta/interactions/{interaction_id}")).last["status"] == status


async def test_nothing_goes_out_for_a_cancel_or_to_a_webhook_that_does_not_want_it(project, receiver, webhook):
    await project.create("", receiver.url + "other-event", ["interaction.failed"])
    await project.update((await project.create("", receiver.url + "disabled", EVENTS)).id, {"state": "disabled"})
    await project.delete((await project.create("", receiver.url + "deleted", EVENTS)).id)
    await project.cancel(await project.run("delay=1"))
    await project.run("status=incomplete")
    ids = [await project.run(), await project.run("delay=1.1")]
    received = [await receiver.next() for _ in ids]

    assert [(each.path, each.event["data"]["id"]) for each in received] == [("/", each) for each in ids]


async def test_a_requests_own_uris_take_the_place_of_the_registered_webhooks(project, receiver, webhook):
    await project.run(webhook_config={"uris": [receiver.url + "a", receiver.url + "b"], "user_metadata": {"job": "終"}})
    received = [await receiver.next(), await receiver.next()]
    (key,) = await project.published_keys()
    await project.ping(webhook.id)

    assert sorted(each.path for each in received) == ["/a", "/b"]
    assert all(schemes(each.headers) == {"v1a"} and matches_key(key, each.headers, each.body) for each in received)
    assert received[0].event["user_metadata"] == {"job": "終"}
    assert (await receiver.next()).event["type"] == "ping"


@pytest.mark.parametrize("status", [500, 307, None])
async def test_failed_deliveries_disable_a_webhook_until_it_is_enabled(project, receiver, webhook, monkeypatch, status):
    monkeypatch.setattr(courier, "WAITS", (0, 0))
    monkeypatch.setattr(courier, "ATTEMPT_SECONDS", 0.5 if status is None else PATIENCE_SECONDS)
    receiver.status = status
    await project.run()
    await project.becomes(webhook, "disabled_due_to_failed_deliveries")
    attempts = [await receiver.next(), await receiver.next()]
    receiver.status = 200
    await project.update(webhook.id, {"state": "enabled"})
    interaction_id = await project.run()

    assert len({(each.path, each.headers["webhook-id"], each.body) for each in attempts}) == 1
    assert (await receiver.next()).event["data"]["id"] == interaction_id


async def test_a_kill_loses_no_webhook_key_or_event(receiver, tmp_path):
    command = ("-m", "playground.sandbox", "--key", "old", "--folder", tmp_path)
    process = await asyncio.create_subprocess_exec(sys.executable, *command, stdout=asyncio.subprocess.PIPE)
    receiver.status = None
    try:
        async with project_at((await process.stdout.readline()).decode().strip(), "old") as old:
            webhook, (key,) = await old.create("", receiver.url, EVENTS), await old.published_keys()
            await old.ping(webhook.id)
            unanswered = await receiver.next()
            interaction_id = await old.run("delay=1", webhook_config={"uris": [receiver.url + "own"]})
    finally:
        process.kill()
        await process.wait()
    receiver.status = 200
    (tmp_path / "webhooks" / "damaged.json").write_text("{")

    sandbox = Sandbox(key="new", folder=tmp_path)
    async with project_at(await sandbox.start(), "new") as new:
        ping, ending = sorted([await receiver.next(), await receiver.next()], key=lambda each: each.path)
        listed = await new.list()
    await sandbox.stop()

    assert ping.headers["webhook-id"] == unanswered.headers["webhook-id"]
    assert matches_secret(webhook.new_secret, ping.headers, ping.body)
    assert matches_key(key, ending.headers, ending.body)
    assert (ending.event["data"]["id"], [each.id for each in listed]) == (interaction_id, [webhook.id])
    assert stat.S_IMODE((tmp_path / "webhooks").stat().st_mode) == 0o700
    assert stat.S_IMODE((tmp_path / "keys" / "current.json").stat().st_mode) == 0o600


async def test_the_oldest_waiting_events_make_room(project, receiver, webhook, monkeypatch):
    monkeypatch.setattr(agenda, "MAX_WAITING", 1)
    await project.run("delay=1")
    newest = await project.run("delay=1")

    assert (await receiver.next()).event["data"]["id"] == newest


def test_run_alone_it_opens_no_socket_for_an_address_off_loopback():
    with pytest.raises(PermissionError):
        posting._loopback_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", ("192.0.2.1", 80)))


async def test_an_event_that_cannot_be_placed_yet_is_retried_and_disables_nothing(monkeypatch):
    monkeypatch.setattr(courier, "WAITS", (0, 0, 0))
    parcels = []

    async def post(parcel):
        parcels.append(parcel)
        return posting.Posted.NOT_YET

    sandbox = Sandbox(key="key", post=post)
    async with project_at(await sandbox.start(port=0), "key") as project, asyncio.timeout(PATIENCE_SECONDS):
        webhook = await project.create("", "http://127.0.0.1/", EVENTS)
        interaction_id = await project.run()
        while len(parcels) < 3:
            await project.list()
        state = (await project.get(webhook.id)).state
    await sandbox.stop()

    assert [(each.webhook_id, each.interaction_id) for each in parcels] == [(webhook.id, interaction_id)] * 3
    assert state == "enabled"
