from django.conf import settings
from django.db import models
from django.utils import timezone


class StrayThread(models.Model):
    """A thread that was seen with no owner. So is one that an import is still filling, and its turns may be old."""

    thread_id = models.BigIntegerField(primary_key=True)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Stray thread {self.pk}"


class Erasure(models.Model):
    """A deleted account whose data may not all be gone yet."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Erasure of user {self.pk}"
