import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from playground.core import limits
from playground.core.fields import PayloadField
from playground.runs.models import Thread, Turn


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="conversations")
    thread = models.OneToOneField(Thread, on_delete=models.CASCADE, related_name="conversation")
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["owner", "-active_at"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("workbench:conversation", args=[self.pk])


class Lane(models.Model):
    """A place in a conversation's tree, and the form as it was last typed there, valid or not."""

    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="lanes")
    tip = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="+")
    draft = PayloadField(default=dict)

    def __str__(self) -> str:
        return f"Lane {self.pk}"


class FirstDraft(models.Model):
    """The form of a conversation that has not run yet."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="+")
    draft = PayloadField(default=dict)
    saved_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"First draft of user {self.pk}"
