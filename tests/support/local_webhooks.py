"""Local webhooks, a receiver for them, and a dispatcher in the test's own process."""

import asyncio
import threading
from contextlib import contextmanager

import pytest
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from playground.core import secrets
from playground.core.outbound import close_clients
from playground.gemini.signatures import new_secret, truncated
from playground.webhooks.deliver.alarm import wake_on_commit
from playground.webhooks.deliver.dispatcher import delivering
from playground.webhooks.models import Delivery, Webhook
from tests.support.canned_server import canned_server
from tests.support.workbench import eventually

EVENTS = ["interaction.completed", "interaction.failed", "interaction.requires_action"]


@pytest.fixture
def receiver():
    with canned_server() as server:
        server.answer("/", "")
        yield server


@pytest.fixture
def hanging():
    """A receiver that takes requests and answers none until `released` is set."""
    with canned_server() as server:
        server.released = threading.Event()
        server.before_answering = server.released.wait
        server.answer("/", "")
        server.handle_error = lambda *arguments: None
        yield server
        server.released.set()


@pytest.fixture
def dispatcher(transactional_db):
    with running_dispatcher():
        yield


@contextmanager
def running_dispatcher():
    started, finished = threading.Event(), threading.Event()

    async def serve():
        async with delivering():
            started.set()
            await asyncio.to_thread(finished.wait)
        await close_clients()

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    started.wait()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def make_webhook(owner, uri, **fields):
    webhook = Webhook.objects.create(owner=owner, uri=uri, **{"is_local": True, "events": EVENTS, **fields})
    add_secret(webhook)
    return webhook


def add_secret(webhook):
    secret = new_secret()
    webhook.secrets.create(encrypted=secrets.encrypt(secret), truncated=truncated(secret))
    return secret


def queue_event(webhook, **fields):
    delivery = Delivery.objects.create(webhook=webhook, event=EVENTS[0], body=b'{"data":{"id":"run_1"}}', **fields)
    wake_on_commit()
    return delivery


def make_due(delivery):
    Delivery.objects.filter(pk=delivery.pk).update(due_at=timezone.now())
    wake_on_commit()


def attempted(delivery, times=1):
    """Wait for that many attempts, bring `delivery` up to date, and return the last."""
    eventually(lambda: delivery.attempts.count() >= times)
    delivery.refresh_from_db()
    return delivery.attempts.first()


def verified(asked, secret):
    return Verifier(secret).verify(asked.body, dict(asked.headers))
