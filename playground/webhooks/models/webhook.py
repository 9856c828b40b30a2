import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core.fields import PayloadField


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
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or self.uri


class Secret(models.Model):
    """A signing secret. One that was made elsewhere is known only by its truncated form."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="secrets")
    encrypted = models.TextField(blank=True)
    truncated = models.CharField(max_length=80)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.truncated
