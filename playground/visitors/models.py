import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from playground.connections.models import Connection
from playground.core.fields import PayloadField
from playground.runs.models import Run, Thread, Turn
from playground.sharing.models import Link


class Trial(models.Model):
    """Try it on one link. Whatever counts against its limits happens under a lock on this row."""

    link = models.OneToOneField(Link, models.CASCADE, primary_key=True, related_name="trial")
    is_on = models.BooleanField(default=False)
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    source_settings = PayloadField(default=dict)
    """Those of the run that it was turned on from. Visitors get what `fixing.fix` leaves of them."""

    total_runs = models.PositiveIntegerField(default=200)
    visitor_runs_per_hour = models.PositiveIntegerField(default=10)
    address_runs_per_hour = models.PositiveIntegerField(default=100)
    thread_runs = models.PositiveIntegerField(default=6)
    input_characters = models.PositiveIntegerField(default=1000)
    output_tokens = models.PositiveIntegerField(default=4096)

    runs_used = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Try it on link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("visitors:manage", args=[self.pk])


class Visit(models.Model):
    """One visitor's thread. It never branches, so its newest turn is its tip."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="visits")
    visitor = models.CharField(max_length=64)
    thread = models.OneToOneField(Thread, models.CASCADE, related_name="visit")
    title = models.TextField()
    is_current = models.BooleanField(default=True)
    """False once its visitor has started over. Only the link's owner can then read it."""
    runs_used = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["trial", "-started_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["trial", "visitor"], condition=models.Q(is_current=True), name="one_current_visit"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("visitors:thread", args=[self.pk])

    def turn_ids(self) -> list[int]:
        return list(Turn.objects.filter(thread=self.thread_id).order_by("pk").values_list("pk", flat=True))

    @property
    def runs(self) -> models.QuerySet[Run]:
        return Run.objects.filter(turn__thread=self.thread_id).order_by("pk")


class Use(models.Model):
    """A recent run, as the rates count it. It is kept apart from threads, so that deleting one resets nothing."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="uses")
    visitor = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["trial", name]) for name in ("visitor", "address", "used_at")]

    def __str__(self) -> str:
        return f"Use of {self.trial_id}"
