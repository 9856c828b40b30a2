import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.runs.models import Run
from playground.webhooks.models.webhook import State, Webhook


class Stage(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    SENDING = "sending", _("Sending")
    DELIVERED = "delivered", _("Delivered")
    FAILED = "failed", _("Not delivered")


class Fault(models.TextChoices):
    """Why an attempt has no HTTP status."""

    UNREACHABLE = "unreachable", _("No HTTP answer. Check the URI, and that the receiver is running.")
    TIMEOUT = "timeout", _("The receiver did not answer in time.")
    CERTIFICATE = "certificate", _("No secure connection. Check the receiver's certificate, and that it speaks HTTPS.")
    PRIVATE_ADDRESS = "private-address", _("The address is private. Ask an administrator to allow its host.")
    RETIRED_INBOX = "retired-inbox", _("This inbox address was replaced. Change the URI to the new one.")
    NO_SECRET = "no-secret", _("The webhook has no secret that this server can read. Rotate its secret.")
    INTERNAL = "internal", _("This server failed to send it. Its log has the details.")


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def sendable(self) -> "DeliveryQuerySet":
        """Those with an attempt to come. A disabled webhook holds back all but what its owner sends by hand."""
        return self.filter(models.Q(webhook__state=State.ENABLED) | models.Q(is_by_hand=True), due_at__isnull=False)


class Delivery(models.Model):
    """One event on its way to one webhook."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    uuid = models.UUIDField(default=uuid.uuid4, editable=False)
    event = models.CharField(max_length=40)
    body = models.BinaryField()
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.WAITING)
    due_at = models.DateTimeField(null=True, default=timezone.now)
    """When to try next, or None once it is over. During an attempt, when the sender's claim runs out."""
    worker = models.CharField(max_length=100, blank=True, default="", db_default="")
    """The process that made the last attempt."""
    failures = models.PositiveSmallIntegerField(default=0)
    """Its place in the schedule of retries."""
    is_by_hand = models.BooleanField(default=False)
    """A ping or a repeat: it is tried once, and its failure disables nothing."""
    created_at = models.DateTimeField(default=timezone.now)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["webhook", "due_at"], condition=models.Q(due_at__isnull=False), name="due_deliveries")
        ]

    def __str__(self) -> str:
        return self.message_id

    @property
    def message_id(self) -> str:
        return f"msg_{self.uuid}"


class Attempt(models.Model):
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    started_at = models.DateTimeField(default=timezone.now)
    duration_ms = models.PositiveIntegerField(default=0)
    status = models.PositiveSmallIntegerField(null=True)
    fault = models.CharField(max_length=20, choices=Fault, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Attempt {self.pk}"

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300
