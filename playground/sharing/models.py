import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from playground.conversations.models import Conversation
from playground.core import limits
from playground.core.secrets import decrypt
from playground.runs.audiences import Audience
from playground.runs.models import Turn


class LinkQuerySet(models.QuerySet["Link"]):
    def open(self) -> "LinkQuerySet":
        return self.filter(revoked_at=None).exclude(expires_at__lte=timezone.now())


class Link(models.Model):
    """One branch of a conversation, for whoever has the token."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="links")
    tip = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    encrypted_token = models.TextField()
    title = models.CharField(max_length=limits.TITLE_CHARACTERS)
    """The only title that the audience gets. The conversation's own may quote another branch."""
    is_live = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)
    shows_instruction = models.BooleanField(default=False)
    shows_thinking = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    """The row stays, as what visitors wrote through it does."""

    objects = LinkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("sharing:page", args=[self.token])

    @cached_property
    def token(self) -> str:
        return decrypt(self.encrypted_token)

    @property
    def is_preview(self) -> bool:
        return not self.token_hash

    @property
    def is_open(self) -> bool:
        return not self.revoked_at and (self.expires_at is None or self.expires_at > timezone.now())

    def audience(self, language: str = settings.LANGUAGE_CODE) -> Audience:
        return Audience("link", language, self.shows_thinking)
