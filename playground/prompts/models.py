from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from playground.core import limits
from playground.core.fields import PayloadField
from playground.files.models import Attachment
from playground.gemini.seam import Message
from playground.prompts.turns import messages_of
from playground.teams.belongings import Belonging


class Prompt(Belonging):
    name = models.CharField(max_length=limits.TITLE_CHARACTERS)
    latest_number = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["owner", "-saved_at"]), models.Index(fields=["team", "-saved_at"])]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("prompts:detail", args=[self.pk])


class Version(models.Model):
    """Written once. `Settings(**settings)` reads its settings, whose variables hold sample values."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    note = models.CharField(max_length=limits.VERSION_NOTE_CHARACTERS, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    settings = PayloadField()
    turns = PayloadField(default=list)
    """As `turns.messages_of` reads them."""
    attachments = models.ManyToManyField(Attachment, related_name="versions")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "number"], name="one_version_number")]

    def __str__(self) -> str:
        return self.label

    def get_absolute_url(self) -> str:
        return reverse("prompts:version", args=[self.pk])

    @property
    def label(self) -> str:
        return f"{self.prompt.name} v{self.number}"

    @property
    def variable_names(self) -> list[str]:
        return list(self.settings.get("variables", {}))

    def messages(self) -> list[Message]:
        """The examples, then the final user turn if there is one. Their variables are not filled."""
        return messages_of(self.turns)

    def files(self) -> list[Attachment]:
        return list(self.attachments.all())


class Link(models.Model):
    """The prompt that a conversation was opened from, or last saved to."""

    conversation = models.OneToOneField("conversations.Conversation", models.CASCADE, related_name="+")
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Link {self.pk}"
