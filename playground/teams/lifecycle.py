"""Creating, renaming and deleting a team."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core import limits
from playground.teams import members
from playground.teams.access import lock_as_owner, teams_of
from playground.teams.models import Role, Team


@transaction.atomic
def create_team(owner: User, name: str) -> Team:
    # So that a double click makes one team, and the limit holds.
    User.objects.select_for_update().get(pk=owner.pk)
    if teams_of(owner, [Role.OWNER]).count() >= limits.TEAMS_OWNED_PER_USER:
        message = _("You own %(count)d teams, which is the limit. Delete one, or hand one over.")
        raise ValidationError(message % {"count": limits.TEAMS_OWNED_PER_USER})
    team = Team(name=name)
    _refuse_namesake(owner, team)
    team.save()
    members.add(team, owner, Role.OWNER)
    record(owner, Action.TEAM_CREATED, team.pk, team=name)
    return team


@transaction.atomic
def rename_team(owner: User, team_id: UUID, name: str) -> None:
    team = lock_as_owner(owner, team_id)
    if name != team.name:
        old_name, team.name = team.name, name
        _refuse_namesake(owner, team)
        team.save(update_fields=["name"])
        record(owner, Action.TEAM_RENAMED, team.pk, old_team=old_name, team=name)


@transaction.atomic
def delete_team(owner: User, team_id: UUID) -> None:
    team = lock_as_owner(owner, team_id)
    for membership in team.memberships.select_related("user"):
        members.drop(membership)
    record(owner, Action.TEAM_DELETED, team.pk, team=team.name)
    team.delete()


def _refuse_namesake(user: User, team: Team) -> None:
    if teams_of(user).filter(name__iexact=team.name).exclude(pk=team.pk).exists():
        raise ValidationError(_("You are already in a team with that name. Choose another."))
