from django.conf import settings
from django.db import models
from django.utils import timezone

from playground.conversations.models import Conversation
from playground.core.fields import PayloadField
from playground.runs.models import Turn


class Discussion(models.Model):
    """A comment on a turn and the replies to it, which are resolved together."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="discussions")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    excerpt = PayloadField(default=str)
    """The turn's first words, so that a list of discussions reads no turn's content."""
    is_resolved = models.BooleanField(default=False)
    resolved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Discussion of turn {self.turn_id}"


class Comment(models.Model):
    discussion = models.ForeignKey(Discussion, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    text = PayloadField()
    created_at = models.DateTimeField(default=timezone.now)
    is_edited = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment {self.pk}"
