import uuid

from django.db import models
from django.utils import timezone

from playground.conversations.models import Conversation
from playground.runs.models import Turn


class Link(models.Model):
    """One branch of a conversation, for whoever has the token."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="links")
    tip = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    is_live = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)
    shows_instruction = models.BooleanField(default=False)
    shows_thinking = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Link {self.pk}"
