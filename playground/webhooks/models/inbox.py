import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.core.fields import PayloadField
from playground.runs.models import Run
from playground.webhooks.models.webhook import Webhook


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Verdict(models.TextChoices):
    SECRET = "secret", _("Signed with a current secret of one of your webhooks.")
    KEY = "key", _("Signed with a key that the connection publishes, and about one of your runs.")
    MISSING = "missing", _("No signature: webhook-id, webhook-timestamp or webhook-signature is missing.")
    MALFORMED = "malformed", _("The webhook-id, webhook-timestamp or webhook-signature header cannot be read.")
    STALE = "stale", _("Its timestamp is more than five minutes old. Check the clocks of both sides.")
    FUTURE = "future", _("Its timestamp is more than five minutes ahead. Check the clocks of both sides.")
    SCHEME = "scheme", _("Its signature is neither v1 nor v1a.")
    UNKNOWN_SECRET = (
        "unknown_secret",
        _("The signature matches no secret of your webhooks. If the secret was made elsewhere, rotate it here."),
    )
    OLD_SECRET = "old_secret", _("Signed with a secret that has expired or was revoked.")
    UNKNOWN_KEY = "unknown_key", _("The signature matches no key that the connection publishes.")
    UNKNOWN_RUN = "unknown_run", _("A v1a signature counts only for one of your runs, and this names none.")
    EARLY = "early", _("It may be about a run that has no id yet. The sender was asked to try again.")
    NO_KEYS = "no_keys", _("The connection's published keys could not be fetched. The sender was asked to try again.")

    @property
    def is_verified(self) -> bool:
        return self in (Verdict.SECRET, Verdict.KEY)


class Inbox(models.Model):
    """A user's address for deliveries."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Inbox of user {self.pk}"

    @property
    def path(self) -> str:
        return reverse("webhooks:receive", args=[self.token])


class RetiredToken(models.Model):
    """It opens nothing. It is kept to say why a webhook that still uses it fails."""

    inbox = models.ForeignKey(Inbox, models.CASCADE, related_name="retired")
    token = models.CharField(max_length=40, unique=True)

    def __str__(self) -> str:
        return f"Retired token {self.pk}"


class Received(models.Model):
    """A delivery that came to an inbox, verified or refused."""

    inbox = models.ForeignKey(Inbox, models.CASCADE, related_name="received")
    received_at = models.DateTimeField(default=timezone.now)
    verdict = models.CharField(max_length=20, choices=Verdict)
    is_verified = models.BooleanField()
    message_digest = models.CharField(max_length=64)
    """SHA-256 of `webhook-id`, which may be any length."""
    event_type = models.CharField(max_length=80, blank=True)
    headers = PayloadField(default=dict)
    body = models.BinaryField(null=True)
    """None if it may be about someone else's run."""
    webhook = models.ForeignKey(Webhook, models.SET_NULL, null=True, related_name="+")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            # Only a verified delivery uses up its id.
            models.UniqueConstraint(
                fields=["inbox", "message_digest"], condition=models.Q(is_verified=True), name="verified_once"
            )
        ]
        indexes = [models.Index(fields=["inbox", "is_verified", "received_at"])]

    def __str__(self) -> str:
        return f"Received {self.pk}"

    @property
    def text(self) -> str:
        return bytes(self.body or b"").decode(errors="backslashreplace").replace("\0", r"\x00")

    @property
    def header_lines(self) -> list[tuple[str, str]]:
        """In a template, `headers.items` would find a header of that name first."""
        return list(self.headers.items())
