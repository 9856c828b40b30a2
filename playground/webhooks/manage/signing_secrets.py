"""The life of a signing secret: stored, shown once, matched with the upstream's list, and revoked."""

import re
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from playground.core import secrets
from playground.gemini import signatures
from playground.gemini.webhooks_api import RemoteSecret
from playground.rendering.characters import displayable
from playground.webhooks.models import Secret, Webhook

GRACE = {"revoke_previous_secrets_after_h24": timedelta(hours=24), "revoke_previous_secrets_immediately": timedelta()}
_ELISION = re.compile(r"[.…*•]+")


def add_secret(webhook: Webhook, value: str) -> None:
    value = displayable(value)
    webhook.secrets.create(encrypted=secrets.encrypt(value), truncated=signatures.truncated(value), awaits_showing=True)


@transaction.atomic
def replace_secrets(webhook: Webhook, value: str, revocation: str) -> None:
    """A revoked secret stays until the next rotation, so that its owner can see when it stopped working."""
    now = timezone.now()
    webhook.secrets.filter(expires_at__lte=now).delete()
    for secret in webhook.secrets.all():
        secret.expire_by(now + GRACE[revocation])
        secret.awaits_showing = False
        secret.save()
    add_secret(webhook, value)


def take_new_secret(webhook: Webhook) -> str:
    """The secret that its owner has yet to see, for one caller alone. Empty when there is none."""
    waiting = webhook.secrets.filter(awaits_showing=True)
    secret = waiting.first()
    return secret.value() if secret and waiting.filter(pk=secret.pk).update(awaits_showing=False) else ""


def match_secrets(webhook: Webhook, listed: Sequence[RemoteSecret]) -> bool:
    """Follow the upstream's list. Returns whether it shows a rotation that we did not know of."""
    if not listed:
        return False
    now = timezone.now()
    unmatched, strangers = list(webhook.secrets.all()), []
    # Newest first, like ours, in case two are truncated alike.
    for remote in sorted(listed, key=lambda each: (each.expires_at is None, each.expires_at or now), reverse=True):
        if secret := next((each for each in unmatched if _is_form_of(remote.truncated, each)), None):
            unmatched.remove(secret)
            secret.was_listed = True
            if remote.expires_at and not secret.has_expired:
                secret.expires_at = remote.expires_at
            secret.save(update_fields=["was_listed", "expires_at"])
        elif remote.expires_at is None or remote.expires_at > now:
            strangers.append(remote)
    revoked = [secret for secret in unmatched if secret.was_listed and not secret.has_expired]
    webhook.secrets.filter(pk__in=[secret.pk for secret in revoked]).update(expires_at=now, awaits_showing=False)
    webhook.secrets.filter(encrypted="", expires_at__lte=now).delete()
    for remote in reversed(strangers):
        webhook.secrets.create(truncated=remote.truncated, expires_at=remote.expires_at, was_listed=True)
    return bool(strangers or revoked)


def _is_form_of(truncated: str, secret: Secret) -> bool:
    """Upstreams do not say how they truncate, so any pieces of the secret will do."""
    value = secret.value()
    return truncated == secret.truncated or bool(value and all(piece in value for piece in _ELISION.split(truncated)))
