import uuid

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse

from playground.core import limits
from playground.core.fields import PayloadField
from playground.files.media_types import INLINE, Kind, essence_of, kind_of
from playground.files.storage import content_path


class Attachment(models.Model):
    """One user's claim on stored bytes, or a URL that is passed on to the model."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=limits.FILE_NAME_CHARACTERS)
    # What a model states goes back to it unchanged, whatever characters it holds.
    mime_type = PayloadField()
    size = models.PositiveBigIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    uri = models.TextField(blank=True)
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)
    # Set for text that was not Unicode, so that its owner can see a wrong guess.
    guessed_encoding = models.CharField(max_length=20, blank=True)
    options = PayloadField(default=dict)
    """How a model is to read it: the arguments of `FileOptions`. A turn copies them when it is sent."""
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("files:content", args=[self.pk])

    @property
    def kind(self) -> Kind:
        return kind_of(self.mime_type)

    @property
    def has_thumbnail(self) -> bool:
        return self.width is not None

    @property
    def inline_type(self) -> str | None:
        """The type under which a browser may show the bytes, or None if it may only download them."""
        return INLINE.get(essence_of(self.mime_type)) if self.digest else None

    @property
    def is_picture(self) -> bool:
        return bool(self.inline_type) and self.has_thumbnail

    @property
    def is_playable(self) -> bool:
        return bool(self.inline_type) and self.kind != Kind.IMAGE

    @property
    def takes_options(self) -> bool:
        return self.kind in (Kind.IMAGE, Kind.VIDEO)

    def read(self) -> bytes:
        with default_storage.open(content_path(self.digest)) as file:
            data: bytes = file.read()
        return data


class Content(models.Model):
    """Stored bytes. The row is the lock that keeps storing them and deleting them from crossing."""

    digest = models.CharField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.digest


class RemoteCopy(models.Model):
    """Stored bytes that an upstream's Files API holds for a while."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    content = models.ForeignKey(Content, on_delete=models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64)
    """A one-way hash of the base URL and the key, as a copy can only be read under the key that made it."""
    uri = PayloadField()
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "content", "fingerprint"], name="one_remote_copy")]

    def __str__(self) -> str:
        return f"Remote copy of {self.content_id}"
