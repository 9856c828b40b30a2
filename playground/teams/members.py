"""Every change to who is in a team and as what. Each holds the team's lock, so there is always exactly one owner."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.teams.access import lock, lock_as_owner, membership_of
from playground.teams.models import Membership, Role, Team
from playground.teams.revoking import revoke_all
from playground.teams.signals import membership_changed


def add(team: Team, user: User, role: Role) -> None:
    team.memberships.create(user=user, role=role)
    membership_changed.send(Membership, team=team, user=user, role=role)


def drop(membership: Membership) -> None:
    membership.delete()
    membership_changed.send(Membership, team=membership.team, user=membership.user, role=None)


@transaction.atomic
def change_role(owner: User, team_id: UUID, user_id: int, role: Role) -> User:
    team = lock_as_owner(owner, team_id)
    membership = _other_member(team, user_id)
    if membership.role != role:
        _set_role(membership, role)
        record(owner, Action.MEMBER_ROLE_CHANGED, team.pk, member=membership.user, role=role)
        if role == Role.VIEWER:
            # Or they could leave, and come back as an editor.
            revoke_all(owner, team.invitations.filter(role=Role.EDITOR))
    return membership.user


@transaction.atomic
def remove(owner: User, team_id: UUID, user_id: int) -> User:
    team = lock_as_owner(owner, team_id)
    membership = _other_member(team, user_id)
    drop(membership)
    record(owner, Action.MEMBER_REMOVED, team.pk, member=membership.user)
    # They may hold any of these, and barring their account would not stop them from using another.
    revoke_all(owner, team.invitations.all())
    return membership.user


@transaction.atomic
def leave(user: User, team_id: UUID) -> Team:
    team = lock(team_id)
    membership = membership_of(user, team_id)
    if membership.role == Role.OWNER:
        raise ValidationError(_("A team needs its owner. Hand it over to another member first, or delete it."))
    drop(membership)
    record(user, Action.MEMBER_LEFT, team.pk)
    revoke_all(user, team.invitations.filter(inviter=user))
    return team


@transaction.atomic
def hand_over(owner: User, team_id: UUID, user_id: int) -> User:
    team = lock_as_owner(owner, team_id)
    successor = _other_member(team, user_id)
    if not successor.user.is_active:
        raise ValidationError(_("That account is deactivated, so it cannot own the team. Choose another member."))
    _set_role(membership_of(owner, team_id), Role.EDITOR)
    _set_role(successor, Role.OWNER)
    record(owner, Action.TEAM_HANDED_OVER, team.pk, member=successor.user)
    return successor.user


def _other_member(team: Team, user_id: int) -> Membership:
    membership = get_object_or_404(team.memberships.select_related("user"), user=user_id)
    if membership.role == Role.OWNER:
        raise ValidationError(_("You own this team. To change that, hand it over to another member."))
    return membership


def _set_role(membership: Membership, role: Role) -> None:
    membership.role = role
    membership.save(update_fields=["role"])
    membership_changed.send(Membership, team=membership.team, user=membership.user, role=role)
