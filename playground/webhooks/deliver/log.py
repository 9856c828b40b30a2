"""A page of a webhook's deliveries, as its owner sees them."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import F

from playground.webhooks.models import Delivery, State, Webhook

PAGE_SIZE = 20


@dataclass(frozen=True)
class Log:
    page: "Page[Any]"
    is_holding: bool
    """The webhook is not enabled, so its events wait."""
    version: str
    """Changes with what is shown, so that a refresh that finds nothing new leaves the page alone."""


def read_log(webhook: Webhook, page_number: str | None = None) -> Log:
    deliveries = Delivery.objects.filter(webhook=webhook)
    rows = deliveries.annotate(conversation_id=F("run__turn__thread__conversation")).defer("body").order_by("-pk")
    page = Paginator(rows.prefetch_related("attempts"), PAGE_SIZE).get_page(page_number)
    shown = [(row.pk, row.stage, row.due_at, [attempt.pk for attempt in row.attempts.all()]) for row in page]
    version = sha256(repr((shown, webhook.state, page.paginator.num_pages)).encode()).hexdigest()[:16]
    return Log(page, webhook.state != State.ENABLED, version)
