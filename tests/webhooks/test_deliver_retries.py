from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from playground.core import limits
from playground.webhooks.deliver import dispatcher as dispatching
from playground.webhooks.deliver.queue import queue_ping, resume, send_again
from playground.webhooks.models import Attempt, State
from tests.support.local_webhooks import (
    add_secret,
    attempted,
    make_due,
    make_webhook,
    queue_event,
    running_dispatcher,
    verified,
)
from tests.support.workbench import eventually


@pytest.fixture
def webhook(transactional_db, administrator, receiver):
    return make_webhook(administrator, receiver.url)


def state_of(webhook):
    webhook.refresh_from_db()
    return webhook.state


def test_a_delivery_is_retried_for_a_day_and_then_disables_its_webhook(dispatcher, webhook, receiver):
    receiver.answer("/", "", 500)
    delivery, waits = queue_event(webhook), []
    while (last := attempted(delivery, len(waits) + 1)) and delivery.due_at:
        assert state_of(webhook) == State.ENABLED
        waits.append(delivery.due_at - last.started_at)
        make_due(delivery)

    assert timedelta(hours=24) <= sum(waits, timedelta()) < timedelta(hours=24, minutes=5)
    assert waits[0] < timedelta(minutes=1) < timedelta(hours=1) < waits[-1]
    assert (delivery.stage, last.status, state_of(webhook)) == ("failed", 500, "disabled_due_to_failed_deliveries")
    assert [(asked.headers["webhook-id"], asked.body) for asked in receiver.asked] == [
        (delivery.message_id, delivery.body)
    ] * 13


def test_a_server_that_was_down_for_days_still_has_its_retries(webhook, receiver):
    receiver.answer("/", "", 503)
    long_ago = timezone.now() - timedelta(days=3)
    delivery = queue_event(webhook, created_at=long_ago, due_at=long_ago, failures=1)
    with running_dispatcher():
        attempted(delivery)
        assert (delivery.stage, state_of(webhook)) == ("waiting", State.ENABLED)
        receiver.answer("/", "", 202)
        make_due(delivery)
        attempted(delivery, 2)

    assert (delivery.stage, delivery.due_at) == ("delivered", None)
    assert verified(receiver.asked[-1], *webhook.unexpired_secrets())


def test_it_wakes_by_itself_for_what_is_due_later_and_then_rests(webhook, monkeypatch):
    looks, claim_due = [], dispatching.claim_due
    monkeypatch.setattr(dispatching, "claim_due", lambda *arguments: looks.append(1) or claim_due(*arguments))
    due_at = timezone.now() + timedelta(seconds=0.5)
    delivery = queue_event(webhook, due_at=due_at)
    with running_dispatcher():
        assert attempted(delivery).started_at >= due_at
    assert len(looks) <= 4


def test_a_disabled_webhook_holds_its_events_and_can_still_be_pinged(dispatcher, webhook, receiver):
    webhook.state = State.FAILED
    webhook.save()
    held = queue_event(webhook, failures=12)
    queue_ping(webhook)
    attempted(webhook.deliveries.get(event="ping"))
    assert [verified(asked, *webhook.unexpired_secrets())["type"] for asked in receiver.asked] == ["ping"]

    receiver.answer("/", "", 500)
    webhook.state = State.ENABLED
    webhook.save()
    resume(webhook)
    attempted(held)
    assert (held.stage, held.failures, state_of(webhook)) == ("waiting", 1, State.ENABLED)


def test_a_ping_or_a_repeat_is_tried_once_and_disables_nothing(dispatcher, webhook, receiver):
    repeated = queue_event(webhook, failures=12)
    attempted(repeated)
    receiver.answer("/", "", 500)
    send_again(repeated)
    queue_ping(webhook)
    ping = webhook.deliveries.get(event="ping")
    attempted(repeated, 2)
    attempted(ping)

    assert (repeated.stage, ping.stage, state_of(webhook)) == ("failed", "failed", State.ENABLED)


def test_a_new_uri_gets_what_was_still_on_its_way_to_the_old_one(dispatcher, administrator, hanging, receiver):
    hanging.answer("/", "", 500)
    webhook = make_webhook(administrator, hanging.url)
    delivery = queue_event(webhook, failures=12)
    eventually(lambda: hanging.asked)
    webhook.uri = receiver.url
    webhook.save()
    resume(webhook)
    hanging.released.set()
    attempted(delivery, 2)

    assert (delivery.stage, len(receiver.asked), state_of(webhook)) == ("delivered", 1, State.ENABLED)


def test_each_attempt_is_signed_with_every_secret_that_is_unexpired_by_then(dispatcher, webhook, receiver):
    [old] = webhook.unexpired_secrets()
    webhook.secrets.update(expires_at=timezone.now() + timedelta(hours=24))
    new = add_secret(webhook)
    delivery = queue_event(webhook)
    attempted(delivery)
    assert verified(receiver.asked[0], old) == verified(receiver.asked[0], new) == {"data": {"id": "run_1"}}

    webhook.secrets.exclude(expires_at=None).update(expires_at=timezone.now())
    send_again(delivery)
    attempted(delivery, 2)
    assert verified(receiver.asked[1], new)
    with pytest.raises(WebhookVerificationError):
        verified(receiver.asked[1], old)


def test_a_shutdown_gives_back_the_attempt_that_it_cuts_short(transactional_db, administrator, hanging):
    delivery = queue_event(make_webhook(administrator, hanging.url))
    with running_dispatcher():
        eventually(lambda: hanging.asked)
    delivery.refresh_from_db()

    assert (delivery.stage, delivery.failures) == ("waiting", 0)
    assert delivery.due_at <= timezone.now()


@pytest.mark.parametrize("step", ["claim_due", "record"])
def test_a_database_error_neither_loses_nor_repeats_a_delivery(webhook, receiver, monkeypatch, step):
    real, errors = getattr(dispatching, step), [OperationalError("database is locked")] * 2

    def failing_at_first(*arguments):
        if errors:
            raise errors.pop()
        return real(*arguments)

    monkeypatch.setattr(dispatching, step, failing_at_first)
    monkeypatch.setattr(dispatching, "SECONDS_AFTER_A_FAULT", 0.01)
    delivery = queue_event(webhook)
    with running_dispatcher():
        attempted(delivery)

    assert (delivery.stage, len(receiver.asked), errors) == ("delivered", 1, [])


def test_deleting_a_webhook_during_an_attempt_troubles_no_other(dispatcher, webhook, hanging, caplog):
    doomed = make_webhook(webhook.owner, hanging.url)
    queue_event(doomed)
    eventually(lambda: hanging.asked)
    doomed.delete()
    hanging.released.set()

    assert attempted(queue_event(webhook)).succeeded
    assert (Attempt.objects.count(), caplog.text) == (1, "")


def test_the_log_is_bounded_but_keeps_what_waits_and_what_was_tried_last(dispatcher, webhook, monkeypatch):
    monkeypatch.setattr(limits, "DELIVERIES_KEPT_PER_WEBHOOK", 2)
    monkeypatch.setattr(limits, "ATTEMPTS_KEPT_PER_DELIVERY", 2)
    waiting, late = (queue_event(webhook, due_at=timezone.now() + timedelta(hours=1)) for _ in range(2))
    for _ in range(3):
        attempted(newest := queue_event(webhook))
    for _ in range(3):
        send_again(late)
        eventually(lambda: webhook.deliveries.get(pk=late.pk).stage == "delivered")

    assert set(webhook.deliveries.all()) == {waiting, late, newest}
    assert late.attempts.count() == 2


def test_pings_do_not_pile_up(webhook):
    for _ in range(limits.PINGS_WAITING_PER_WEBHOOK + 3):
        queue_ping(webhook)
    assert webhook.deliveries.count() == limits.PINGS_WAITING_PER_WEBHOOK
