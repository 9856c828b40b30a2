import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from playground.core import limits
from playground.core.fields import PayloadField
from playground.core.prepared import prepared
from playground.runs.models import Thread, Turn
from playground.teams.models import Team


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="conversations")
    thread = models.OneToOneField(Thread, on_delete=models.CASCADE, related_name="conversation")
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="conversations", db_index=False)
    team_can_edit = models.BooleanField(default=False)
    trashed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["owner", "-active_at"]),
            models.Index(fields=["team", "-active_at"]),
            models.Index(fields=["trashed_at"], condition=models.Q(trashed_at__isnull=False), name="trashed"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("workbench:conversation", args=[self.pk])


class Shelf(models.TextChoices):
    PINNED = "pinned"
    ARCHIVED = "archived"


class Shelving(models.Model):
    """One person's choice to keep a conversation at the top of their list, or out of it."""

    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="shelvings")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False)
    shelf = models.CharField(max_length=8, choices=Shelf)
    shelved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "conversation"], name="one_shelf")]
        indexes = [models.Index(fields=["user", "shelf", "-shelved_at"])]

    def __str__(self) -> str:
        return f"Shelving {self.pk}"


class Lane(models.Model):
    """The settings that a conversation's people share, as last typed, and the newest reply that was run with them."""

    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="lanes")
    tip = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="+")
    draft = PayloadField(default=dict)
    # For each setting, the id of the user who last changed it while the conversation was shared.
    editors = PayloadField(default=dict)
    # What a comparison calls it. A conversation's only lane has none.
    letter = models.CharField(max_length=1, blank=True)

    def __str__(self) -> str:
        return f"Lane {self.pk}"


class Seat(models.Model):
    """Where one person stands in a lane, and the part of the form that nobody else sees."""

    lane = models.ForeignKey(Lane, on_delete=models.CASCADE, related_name="seats", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    tip = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="+")
    draft = PayloadField(default=dict)
    # Of a person's seats in a comparison, the one whose lane their form edits. It holds their unsent prompt.
    is_chosen = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lane", "user"], name="one_seat")]

    def __str__(self) -> str:
        return f"Seat {self.pk}"


class FirstDraft(models.Model):
    """The form of a conversation that has not run yet."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="+")
    draft = PayloadField(default=dict)
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"First draft of user {self.pk}"


first_drafts_of = prepared(lambda user: FirstDraft.objects.filter(owner=user))
