"""Storing deliveries. Verified and refused ones are counted apart, so forgeries take nothing from the genuine."""

import re
from datetime import timedelta
from enum import Enum, auto
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from playground.core import limits
from playground.core.locks import lock_until_commit
from playground.gemini import signatures
from playground.runs.models import Run
from playground.webhooks.models import Inbox, Received, Webhook
from playground.webhooks.receive.incoming import Incoming
from playground.webhooks.receive.judging import Judgement
from playground.webhooks.receive.subjects import may_be_anothers

# For this long, a copy of a delivery could still pass the check of its timestamp.
REPLAYABLE = timedelta(seconds=2 * signatures.TOLERANCE_SECONDS)
# Proxies that guard a server add credentials under names of their own.
_CREDENTIAL = re.compile("auth|cookie|token|secret|key|password|credential|session|jwt|assertion|oidc")


class Outcome(Enum):
    STORED = auto()
    REPEATED = auto()
    TOO_MANY = auto()


def keep(inbox: Inbox, incoming: Incoming, judgement: Judgement) -> Outcome:
    is_verified, run, webhook = judgement.verdict.is_verified, judgement.run, judgement.webhook
    alike = inbox.received.filter(is_verified=is_verified)
    digest = sha256(incoming.headers.get(signatures.ID, "").encode()).hexdigest()
    # Asked once before the write lock too, so that a flood does not queue for it.
    if outcome := _reason_not_to_store(alike, is_verified, digest):
        return outcome
    is_withheld = not run and may_be_anothers(inbox.owner, incoming, webhook)
    with transaction.atomic():
        lock_until_commit(f"inbox {inbox.pk}")
        if outcome := _reason_not_to_store(alike, is_verified, digest):
            return outcome
        inbox.received.create(
            verdict=judgement.verdict,
            is_verified=is_verified,
            message_digest=digest,
            event_type=incoming.event_type,
            headers=_harmless_headers(incoming),
            body=None if is_withheld else incoming.body,
            # Either may have been deleted since it was looked up.
            webhook=webhook if webhook and Webhook.objects.filter(pk=webhook.pk).exists() else None,
            run=run if run and is_verified and Run.objects.filter(pk=run.pk).exists() else None,
        )
        _drop_the_oldest(alike, is_verified)
    return Outcome.STORED


def _reason_not_to_store(alike: QuerySet[Received], is_verified: bool, digest: str) -> Outcome | None:
    if is_verified and alike.filter(message_digest=digest).exists():
        return Outcome.REPEATED
    most = limits.INBOX_VERIFIED_PER_MINUTE if is_verified else limits.INBOX_REFUSED_PER_MINUTE
    lately = alike.filter(received_at__gt=timezone.now() - timedelta(minutes=1))
    return Outcome.TOO_MANY if lately.count() >= most else None


def _drop_the_oldest(alike: QuerySet[Received], is_verified: bool) -> None:
    most = limits.INBOX_VERIFIED_KEPT if is_verified else limits.INBOX_REFUSED_KEPT
    surplus = Received.objects.filter(pk__in=alike.order_by("-received_at").values("pk")[most:])
    (surplus.filter(received_at__lt=timezone.now() - REPLAYABLE) if is_verified else surplus).delete()


def _harmless_headers(incoming: Incoming) -> dict[str, str]:
    """Those that the signature rests on come first."""
    names = [name for name in incoming.headers if not _CREDENTIAL.search(name)]
    names.sort(key=lambda name: (not name.startswith("webhook-"), name))
    most = limits.INBOX_HEADER_CHARACTERS
    return {name[:most]: incoming.headers[name][:most] for name in names[: limits.INBOX_HEADERS]}
