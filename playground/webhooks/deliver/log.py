"""A page of a webhook's deliveries, as its owner sees them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import F, Min
from django.utils import timezone

from playground.webhooks.models import Delivery, State, Webhook

PAGE_SIZE = 20
SOON = timedelta(minutes=1)


@dataclass(frozen=True)
class Log:
    page: "Page[Any]"
    is_holding: bool
    """The webhook is not enabled, so its events wait."""
    refresh_seconds: int | None
    """None if no attempt is to come."""
    version: str
    """Changes with what is shown, so that a refresh that finds nothing new leaves the page alone."""


def read_log(webhook: Webhook, page_number: str | None = None) -> Log:
    deliveries = Delivery.objects.filter(webhook=webhook)
    rows = deliveries.annotate(conversation_id=F("run__turn__thread__conversation")).defer("body").order_by("-pk")
    page = Paginator(rows.prefetch_related("attempts"), PAGE_SIZE).get_page(page_number)
    seconds = _refresh_seconds(deliveries.sendable().aggregate(first=Min("due_at"))["first"])
    shown = [(row.pk, row.stage, row.due_at, [attempt.pk for attempt in row.attempts.all()]) for row in page]
    version = sha256(repr((shown, webhook.state, seconds, page.paginator.num_pages)).encode()).hexdigest()[:16]
    return Log(page, webhook.state != State.ENABLED, seconds, version)


def _refresh_seconds(next_due: datetime | None) -> int | None:
    if not next_due:
        return None
    return 1 if next_due < timezone.now() + SOON else 15
