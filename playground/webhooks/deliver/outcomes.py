"""What follows an attempt: a retry, or the end of the delivery and perhaps of its webhook."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import pairwise

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from playground.core import limits
from playground.runs.leases import orphaned
from playground.webhooks.deliver.sending import Claim
from playground.webhooks.models.outgoing import Attempt, Delivery, Stage
from playground.webhooks.models.webhook import State, Webhook

MINUTE, HOUR = 60, 3600
_ATTEMPTS_AT = (0, 5, 30, *(n * MINUTE for n in (2, 5, 15, 30)), *(n * HOUR for n in (1, 2, 4, 8, 16, 24)))
RETRY_DELAYS = [timedelta(seconds=later - earlier) for earlier, later in pairwise(_ATTEMPTS_AT)]
"""Failures are counted, not hours, so time that this server spends switched off uses up none of them."""


@transaction.atomic
def record(outcomes: Iterable[tuple[Claim, Attempt]]) -> None:
    webhook_ids = set()
    for claim, attempt in outcomes:
        # It is gone if its webhook was deleted meanwhile.
        if delivery := Delivery.objects.select_for_update().filter(pk=claim.delivery_id).first():
            _save_attempt(delivery, attempt)
            _advance(delivery, claim, attempt)
            webhook_ids.add(delivery.webhook_id)
    for webhook_id in webhook_ids:
        # By last attempt, or one that failed for a day would go just as it disables its webhook.
        newest_first = F("last").desc(nulls_last=True)
        over = (
            Delivery.objects.filter(webhook=webhook_id, due_at=None).alias(last=Max("attempts")).order_by(newest_first)
        )
        if surplus := list(over.values_list("pk", flat=True)[limits.DELIVERIES_KEPT_PER_WEBHOOK :]):
            Delivery.objects.filter(pk__in=surplus).delete()


@transaction.atomic
def release(claims: Iterable[Claim]) -> None:
    """Give back attempts that a shutdown cut short, so that the next start need not wait for their claims to end."""
    for claim in claims:
        held = Delivery.objects.filter(pk=claim.delivery_id, due_at=claim.until)
        held.update(stage=Stage.WAITING, due_at=timezone.now())


def release_orphans() -> None:
    """Give back the attempts of processes that are gone."""
    cut_short = Delivery.objects.filter(orphaned(), stage=Stage.SENDING, due_at__isnull=False)
    cut_short.update(stage=Stage.WAITING, due_at=timezone.now())


def _save_attempt(delivery: Delivery, attempt: Attempt) -> None:
    # A transaction that was rolled back leaves its id behind.
    attempt.pk = None
    attempt.save()
    if surplus := list(delivery.attempts.values_list("pk", flat=True)[limits.ATTEMPTS_KEPT_PER_DELIVERY :]):
        Attempt.objects.filter(pk__in=surplus).delete()


def _advance(delivery: Delivery, claim: Claim, attempt: Attempt) -> None:
    row, now = Delivery.objects.filter(pk=delivery.pk), timezone.now()
    if delivery.due_at != claim.until:
        # Another process took it over, or its webhook was resumed, perhaps with another URI.
        return
    if attempt.succeeded:
        row.update(stage=Stage.DELIVERED, due_at=None)
    elif delivery.is_by_hand:
        row.update(stage=Stage.FAILED, due_at=None)
    elif delivery.failures < len(RETRY_DELAYS):
        row.update(stage=Stage.WAITING, due_at=now + RETRY_DELAYS[delivery.failures], failures=delivery.failures + 1)
    else:
        row.update(stage=Stage.FAILED, due_at=None)
        Webhook.objects.filter(pk=delivery.webhook_id, state=State.ENABLED).update(state=State.FAILED, updated_at=now)
