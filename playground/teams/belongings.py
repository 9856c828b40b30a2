"""Things that are one person's, or that they have given to a team."""

import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q, QuerySet

from playground.accounts.models import User
from playground.teams.access import teams_of
from playground.teams.models import WORKING_ROLES, Role, Team


class Belonging(models.Model):
    """What is a team's stays with it when its maker leaves, and returns to its maker if the team is deleted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True

    @classmethod
    def readable(cls, user: User) -> QuerySet[Self]:
        return cls._default_manager.filter(Q(owner=user, team=None) | Q(team__in=teams_of(user)))

    @classmethod
    def editable(cls, user: User) -> QuerySet[Self]:
        return cls._default_manager.filter(Q(owner=user, team=None) | Q(team__in=teams_of(user, WORKING_ROLES)))

    @classmethod
    def manageable(cls, user: User) -> QuerySet[Self]:
        """What the user may delete or take away from its team: what they made, and all in a team that they own."""
        return cls.readable(user).filter(Q(owner=user) | Q(team__in=teams_of(user, [Role.OWNER])))

    def can_edit(self, user: User) -> bool:
        return self.editable(user).filter(pk=self.pk).exists()
