import uuid
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core import secrets
from playground.core.fields import PayloadField

THIS_PLAYGROUND = _("This playground")


class State(models.TextChoices):
    ENABLED = "enabled", _("Enabled")
    DISABLED = "disabled", _("Disabled")
    FAILED = "disabled_due_to_failed_deliveries", _("Disabled after failed deliveries")


class Webhook(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="webhooks")
    is_local = models.BooleanField(default=False)
    """The playground delivers it, and it has no connection."""
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    upstream_id = models.TextField(blank=True)
    name = models.TextField(blank=True)
    uri = models.TextField()
    events = PayloadField(default=list)
    state = models.CharField(max_length=80, default=State.ENABLED.value)
    is_removed = models.BooleanField(default=False)
    """Its upstream no longer lists it. The record stays until its owner dismisses it."""
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or self.uri

    def get_absolute_url(self) -> str:
        return reverse("webhooks:detail", args=[self.pk])

    @property
    def deliverer(self) -> str:
        return str(THIS_PLAYGROUND if self.is_local else self.connection or _("A deleted connection"))

    @property
    def is_sent_from_here(self) -> bool:
        return self.is_local or bool(self.connection and self.connection.is_simulated)

    @property
    def state_label(self) -> str:
        """An upstream may name a state that is new to us."""
        return str(dict(State.choices).get(self.state, self.state))

    @property
    def has_failed(self) -> bool:
        return self.state == State.FAILED

    @property
    def has_lost_connection(self) -> bool:
        return not self.is_local and not (self.connection and self.connection.is_available)

    @property
    def can_be_changed(self) -> bool:
        return not (self.is_removed or self.has_lost_connection)

    def unexpired_secrets(self) -> list[str]:
        """Decrypted, newest first. Those that this server cannot read are left out."""
        return [value for secret in self.secrets.all() if not secret.has_expired and (value := secret.value())]


class Secret(models.Model):
    """A signing secret. One that was made elsewhere is known only by its truncated form."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="secrets")
    encrypted = models.TextField(blank=True)
    truncated = models.CharField(max_length=80)
    expires_at = models.DateTimeField(null=True)
    awaits_showing = models.BooleanField(default=False)
    was_listed = models.BooleanField(default=False)
    """The upstream has listed it, so its absence from a later list means that it was revoked."""

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.truncated

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def is_known(self) -> bool:
        return bool(self.value())

    def value(self) -> str:
        """Empty for one made elsewhere, or encrypted with a key that this server no longer has."""
        with suppress(secrets.UnreadableSecretError):
            return secrets.decrypt(self.encrypted)
        return ""

    def expire_by(self, moment: datetime) -> None:
        self.expires_at = min(self.expires_at or moment, moment)
