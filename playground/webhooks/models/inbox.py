import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Inbox(models.Model):
    """A user's address for deliveries."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    token = models.CharField(max_length=40, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Inbox of user {self.pk}"


class Received(models.Model):
    inbox = models.ForeignKey(Inbox, models.CASCADE, related_name="received")
    received_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Received {self.pk}"
