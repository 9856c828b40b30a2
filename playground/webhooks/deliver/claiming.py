"""Choosing which deliveries to send next, and taking them so that no other process does."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Min
from django.utils import timezone

from playground.core import limits
from playground.webhooks.deliver.sending import Claim, Target
from playground.webhooks.destinations import route
from playground.webhooks.models.outgoing import Delivery, DeliveryQuerySet, Stage
from playground.webhooks.models.webhook import Webhook
from playground.webhooks.receive.addresses import is_retired_inbox

CLAIM_LASTS = timedelta(seconds=3 * limits.DELIVERY_SECONDS)


class Slot(NamedTuple):
    """One of the attempts that may be under way at once."""

    delivery_id: int
    webhook_id: UUID
    owner_id: int


class _Load:
    def __init__(self, slots: Collection[Slot]) -> None:
        self._webhooks = Counter(slot.webhook_id for slot in slots)
        self._owners = Counter(slot.owner_id for slot in slots)

    def add(self, slot: Slot) -> None:
        self._webhooks[slot.webhook_id] += 1
        self._owners[slot.owner_id] += 1

    def rank(self, slot: Slot) -> tuple[int, int]:
        return self._owners[slot.owner_id], self._webhooks[slot.webhook_id]

    def room(self, webhook_id: UUID, owner_id: int) -> int:
        return min(
            limits.DELIVERIES_AT_ONCE - self._owners.total(),
            limits.DELIVERIES_AT_ONCE_PER_USER - self._owners[owner_id],
            limits.DELIVERIES_AT_ONCE_PER_WEBHOOK - self._webhooks[webhook_id],
        )


def claim_due(busy: Collection[Slot], worker: str = "") -> tuple[dict[Slot, Claim], datetime | None]:
    """Return the new claims, and when to look again. What lacks a slot is found when an attempt ends."""
    now, load = timezone.now(), _Load(busy)
    waiting = Delivery.objects.sendable().exclude(pk__in=[slot.delivery_id for slot in busy])
    chosen = _share_out(_candidates(waiting.filter(due_at__lte=now), load), load)
    next_due: datetime | None = waiting.filter(due_at__gt=now).aggregate(first=Min("due_at"))["first"]
    return _claim(chosen, worker) if chosen else {}, next_due


def _candidates(due: DeliveryQuerySet, load: _Load) -> dict[Slot, Delivery]:
    """The oldest few of each webhook, so that a long queue for one hides no other."""
    found = {}
    for webhook_id, owner_id in due.values_list("webhook", "webhook__owner").distinct():
        if (room := load.room(webhook_id, owner_id)) > 0:
            for delivery in due.filter(webhook=webhook_id).order_by("due_at", "pk")[:room]:
                found[Slot(delivery.pk, webhook_id, owner_id)] = delivery
    return found


def _share_out(candidates: dict[Slot, Delivery], load: _Load) -> dict[Slot, Delivery]:
    """Each free slot goes to the user who has the fewest, then to their webhook that has the fewest."""
    chosen: dict[Slot, Delivery] = {}
    left = list(candidates)
    while left := [slot for slot in left if slot not in chosen and load.room(slot.webhook_id, slot.owner_id) > 0]:
        slot = min(left, key=lambda slot: (load.rank(slot), candidates[slot].due_at))
        chosen[slot] = candidates[slot]
        load.add(slot)
    return chosen


@transaction.atomic
def _claim(chosen: dict[Slot, Delivery], worker: str) -> dict[Slot, Claim]:
    until = timezone.now() + CLAIM_LASTS
    webhooks = Webhook.objects.filter(pk__in={slot.webhook_id for slot in chosen}).select_related("owner")
    targets = {webhook.pk: _target(webhook) for webhook in webhooks}
    return {
        slot: Claim(delivery.pk, until, delivery.message_id, bytes(delivery.body), targets[slot.webhook_id])
        for slot, delivery in chosen.items()
        if Delivery.objects.filter(pk=delivery.pk, due_at=delivery.due_at).update(
            due_at=until, stage=Stage.SENDING, worker=worker
        )
    }


def _target(webhook: Webhook) -> Target:
    url, is_trusted = route(webhook.owner, webhook.uri)
    return Target(url, is_trusted, webhook.unexpired_secrets(), is_retired_inbox(webhook.uri))
