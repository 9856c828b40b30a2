from django.conf import settings
from django.db import models
from django.utils import timezone

from playground.core.fields import PayloadField


class Entry(models.Model):
    """One change. Names are copied in, so that it still reads when what it speaks of is gone."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=150)
    action = models.CharField(max_length=40)
    team_id = models.UUIDField(null=True, db_index=True)
    details = PayloadField(default=dict)

    def __str__(self) -> str:
        return self.action
