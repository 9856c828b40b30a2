"""Who is in a team, and as what. Forbidden and absent get the same answer."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.teams.models import Membership, Role, Team


def teams_of(user: User, roles: Sequence[Role] = tuple(Role)) -> QuerySet[Team]:
    return Team.objects.filter(memberships__user=user, memberships__role__in=roles)


def team_of(user: User, id: UUID, roles: Sequence[Role] = tuple(Role)) -> Team:
    return get_object_or_404(teams_of(user, roles), pk=id)


def membership_of(user: User, team_id: UUID) -> Membership:
    return get_object_or_404(Membership.objects.select_related("team"), user=user, team=team_id)


def lock(team_id: UUID) -> Team:
    """Changes to one team take turns. Call it first in the transaction, and read roles only afterwards."""
    return get_object_or_404(Team.objects.select_for_update(), pk=team_id)


def lock_as_owner(user: User, team_id: UUID) -> Team:
    lock(team_id)
    return team_of(user, team_id, [Role.OWNER])
