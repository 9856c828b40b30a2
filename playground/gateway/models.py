import uuid

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core import limits
from playground.core.fields import PayloadField
from playground.runs.models import Run


class Token(models.Model):
    """Lets a program call one connection in its owner's name. A revoked one stays for as long as its calls do."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(_("Name"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    """The secret's last characters, by which its owner can tell it from others."""
    keep_days = models.PositiveSmallIntegerField(
        _("Days to keep its calls"),
        default=7,
        validators=[MinValueValidator(1), MaxValueValidator(limits.API_KEEP_DAYS)],
    )
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name} (…{self.ending})"


class Capture(models.Model):
    """One call. The request's `contents` are in the turn before the run's, and its other fields are on the run."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    token = models.ForeignKey(Token, models.CASCADE, related_name="captures", db_index=False)
    path = models.TextField()
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    field_order = PayloadField()
    had_secrets = models.BooleanField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "run"]), models.Index(fields=["token", "run"])]

    def __str__(self) -> str:
        return f"Call {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("gateway:call", args=[self.pk])
