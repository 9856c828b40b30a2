"""Who is in a team, and as what. Forbidden and absent get the same answer."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.teams.models import Role, Team


def teams_of(user: User, roles: Sequence[Role] = tuple(Role)) -> QuerySet[Team]:
    return Team.objects.filter(memberships__user=user, memberships__role__in=roles)


def team_of(user: User, id: UUID, roles: Sequence[Role] = tuple(Role)) -> Team:
    return get_object_or_404(teams_of(user, roles), pk=id)
