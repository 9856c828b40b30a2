"""An inbox in the test's own process."""

import pytest

from playground.connections.models import Connection
from playground.conversations.models import Conversation
from playground.core.secrets import encrypt
from playground.gemini.signatures import new_secret
from playground.runs.models import Run, Thread, Turn
from playground.webhooks.models import Webhook
from playground.webhooks.receive import endpoint
from playground.webhooks.receive.access import own_inbox
from tests.support.deliveries import signed


def add_secret(webhook, expires_at=None):
    secret = new_secret()
    webhook.secrets.create(encrypted=encrypt(secret), expires_at=expires_at)
    return secret


def add_run(user, connection, upstream_id="v1_a", **fields):
    thread = Thread.objects.create()
    Conversation.objects.create(owner=user, thread=thread, title=f"Talk of {user}")
    turn = Turn.objects.create(thread=thread, role="model", protocol="interactions")
    fields = {"is_background": True, "settings": {}, "request": {}, **fields}
    return Run.objects.create(turn=turn, user=user, connection=connection, upstream_id=upstream_id, **fields)


class Mailbox:
    """`woken` lists the runs that were told to fetch."""

    def __init__(self, client, owner):
        self.client, self.owner, self.inbox, self.woken = client, owner, own_inbox(owner), []
        self.connection = Connection.objects.create(name="Shared", base_url="http://127.0.0.1")
        self.webhook = Webhook.objects.create(owner=owner, name="Mine", connection=self.connection)
        self.secret = add_secret(self.webhook)

    def post(self, body, headers, path=None):
        path = path or self.inbox.path
        return self.client.generic("POST", path, body, "application/json", headers=headers).status_code

    def deliver(self, body, signer=None, **options):
        return self.post(body, signed(signer or self.secret, body, **options))

    def verdicts(self):
        return list(self.inbox.received.order_by("pk").values_list("verdict", flat=True))

    def page(self, query="", user=None):
        self.client.force_login(user or self.owner)
        page = self.client.get(f"/webhooks/inbox/{query}")
        self.client.logout()
        assert page.status_code == 200
        return page.text


@pytest.fixture
def box(client, owner, monkeypatch):
    client.handler.enforce_csrf_checks = True
    mailbox = Mailbox(client, owner)

    async def wake_run(run_id, worker):
        mailbox.woken.append(run_id)

    monkeypatch.setattr(endpoint, "wake_run", wake_run)
    return mailbox
