import html
import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from playground.webhooks.deliver.log import PAGE_SIZE
from playground.webhooks.models import State
from tests.support.local_webhooks import make_webhook, queue_event
from tests.support.workbench import text_of


@pytest.fixture
def webhook(owner, client):
    client.force_login(owner)
    return make_webhook(owner, "https://receiver.test/")


def log_url(webhook):
    return reverse("webhooks:deliveries", args=[webhook.pk])


def again_url(webhook, delivery):
    return reverse("webhooks:send_again", args=[webhook.pk, delivery.uuid])


def refresh_url(response):
    return html.unescape(re.search(r'data-source="([^"]+)"', response.text)[1])


def test_an_empty_log_says_what_to_do(client, webhook):
    response = client.get(log_url(webhook))
    assert "Ping this webhook" in response.text


def test_it_shows_each_attempt_and_the_next(client, webhook):
    delivery = queue_event(webhook, due_at=datetime(2030, 3, 4, 5, 6, 7, tzinfo=UTC))
    delivery.attempts.create(fault="timeout", started_at=datetime(2030, 3, 4, 5, 0, 0, tzinfo=UTC), duration_ms=10000)
    delivery.attempts.create(status=308)
    text = text_of(client.get(log_url(webhook)).text)

    assert f"interaction.completed Waiting Send again {delivery.message_id} Next attempt: 4 Mar, 05:06:07 UTC" in text
    assert "HTTP 308. Redirects are not followed" in text
    assert text.endswith("The receiver did not answer in time. 4 Mar, 05:00:00 UTC · 10000 ms")


def test_a_refresh_brings_the_log_only_if_it_has_changed(client, webhook):
    queue_event(webhook)
    url = refresh_url(client.get(log_url(webhook)))
    assert client.get(url).status_code == 204

    webhook.state = State.DISABLED
    webhook.save()
    held = client.get(url)
    assert "Held until the webhook is enabled" in held.text
    assert "Send again" not in held.text


def test_only_the_owner_sees_or_resends(client, webhook, outsider):
    delivery = queue_event(webhook, stage="delivered", due_at=None)
    client.force_login(outsider)
    assert client.get(log_url(webhook)).status_code == 404
    assert client.post(again_url(webhook, delivery)).status_code == 404
    assert client.post(again_url(make_webhook(outsider, webhook.uri), delivery)).status_code == 404
    assert webhook.deliveries.get().stage == "delivered"

    client.force_login(webhook.owner)
    assert client.get(again_url(webhook, delivery)).status_code == 405
    assert "Waiting" in client.post(again_url(webhook, delivery)).text
    assert webhook.deliveries.get().stage == "waiting"


def test_a_long_log_has_pages_and_takes_no_more_queries(client, webhook):
    oldest = queue_event(webhook)
    client.get(log_url(webhook))
    with CaptureQueriesContext(connection) as short:
        client.get(log_url(webhook))
    queries = len(short)
    for _ in range(PAGE_SIZE):
        queue_event(webhook).attempts.create(status=500)
    with CaptureQueriesContext(connection) as long:
        first_page = client.get(log_url(webhook)).text

    assert len(long) == queries
    assert oldest.message_id not in first_page
    assert oldest.message_id in client.get(log_url(webhook), {"page": 2}).text
    assert client.get(log_url(webhook), {"page": "last but one"}).status_code == 200
