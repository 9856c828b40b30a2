"""Putting deliveries in the queue, which is a table."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from playground.core import limits
from playground.gemini.reply import Reply
from playground.gemini.signatures import envelope
from playground.runs.models import Run
from playground.webhooks.deliver.alarm import wake_on_commit
from playground.webhooks.deliver.events import EVENT_OF_STATUS, PING, event_data
from playground.webhooks.models.outgoing import Delivery, Stage
from playground.webhooks.models.webhook import State, Webhook


def queue_ending(run: Run, reply: Reply, **_signal: Any) -> None:
    """Runs inside the transaction that ends the run, so the ending is never stored without its event."""
    if run.purpose or not (event := EVENT_OF_STATUS.get(run.status)):
        return
    enabled = Webhook.objects.filter(owner=run.user_id, is_local=True, state=State.ENABLED)
    if subscribed := [pk for pk, events in enabled.values_list("pk", "events") if event in events]:
        body = envelope(event, event_data(run, reply), timezone.now())
        Delivery.objects.bulk_create(
            Delivery(webhook_id=pk, run_id=run.pk, event=event, body=body) for pk in subscribed
        )
        wake_on_commit()


def queue_ping(webhook: Webhook) -> None:
    """Past the limit, the pings that are already waiting stand for this one."""
    if webhook.deliveries.filter(event=PING, due_at__isnull=False).count() < limits.PINGS_WAITING_PER_WEBHOOK:
        body = envelope(PING, {"id": str(webhook.pk)}, timezone.now())
        Delivery.objects.create(webhook=webhook, event=PING, body=body, is_by_hand=True)
        wake_on_commit()


def resume(webhook: Webhook) -> None:
    """After a webhook is enabled or its URI changes: try all that waits now, with its retries ahead of it again."""
    webhook.deliveries.filter(due_at__isnull=False).update(stage=Stage.WAITING, due_at=timezone.now(), failures=0)
    wake_on_commit()


@transaction.atomic
def send_again(delivery: Delivery) -> None:
    """One that is over gets a single attempt. One that is waiting is tried now, and its retries start afresh."""
    row = Delivery.objects.filter(pk=delivery.pk)
    row.filter(due_at=None).update(is_by_hand=True)
    row.exclude(stage=Stage.SENDING).update(stage=Stage.WAITING, due_at=timezone.now(), failures=0)
    wake_on_commit()
