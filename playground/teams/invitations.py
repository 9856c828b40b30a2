"""Making and accepting invitations."""

import secrets
from datetime import timedelta
from hashlib import sha256
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.accounts.policy import members_may_invite_newcomers
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core import limits
from playground.teams import members
from playground.teams.access import lock, lock_as_owner
from playground.teams.models import Invitation, InvitationQuerySet, Role, Team


@transaction.atomic
def invite(owner: User, team_id: UUID, role: Role, lifetime: timedelta, max_uses: int | None = None) -> str:
    """Returns the token, which cannot be had again."""
    team = lock_as_owner(owner, team_id)
    team.invitations.exclude(pk__in=team.invitations.unspent()).delete()
    if team.invitations.count() >= limits.OPEN_INVITATIONS_PER_TEAM:
        message = _("This team has %(count)d open invitations, which is the limit. Revoke one first.")
        raise ValidationError(message % {"count": limits.OPEN_INVITATIONS_PER_TEAM})
    # Hexadecimal, as chat programs leave a final "-" or "_" out of a link.
    token = secrets.token_hex(24)
    team.invitations.create(
        inviter=owner, token_hash=_hash(token), role=role, expires_at=timezone.now() + lifetime, max_uses=max_uses
    )
    record(owner, Action.INVITATION_CREATED, team.pk, role=role)
    return token


def invitation_path(token: str) -> str:
    # Errors are logged with their path, but not their query.
    return f"{reverse('teams:join')}?token={token}"


def open_invitation(token: str) -> Invitation | None:
    return _named_by(token).unspent().filter(inviter__is_active=True).select_related("team", "inviter").first()


def team_already_joined(user: User, token: str) -> Team | None:
    """Also for a spent invitation, as people come back by the link that they were sent."""
    return Team.objects.filter(invitations__in=_named_by(token), memberships__user=user).first()


def may_invite_newcomers(inviter: User) -> bool:
    """Every account can spend the server's own key, so administrators decide who gets one."""
    return inviter.is_administrator or members_may_invite_newcomers()


@transaction.atomic
def accept(token: str, user: User) -> Team:
    """A user who is not yet saved gets their account here, so that there is none without a place in the team."""
    invitation = _open_under_lock(token)
    team, is_newcomer = invitation.team, user.pk is None
    if is_newcomer and not may_invite_newcomers(invitation.inviter):
        raise ValidationError(_("This invitation cannot create an account. Ask an administrator for one."))
    if not is_newcomer and team.memberships.filter(user=user).exists():
        return team
    if team.memberships.count() >= limits.MEMBERS_PER_TEAM:
        message = _("This team has %(count)d members, which is the limit. Ask its owner to make room.")
        raise ValidationError(message % {"count": limits.MEMBERS_PER_TEAM})
    if is_newcomer:
        user.save()
    invitation.uses += 1
    invitation.save(update_fields=["uses"])
    members.add(team, user, Role(invitation.role))
    action = Action.NEWCOMER_JOINED if is_newcomer else Action.MEMBER_JOINED
    record(user, action, team.pk, role=invitation.role, inviter=invitation.inviter)
    return team


def _open_under_lock(token: str) -> Invitation:
    if team_id := _named_by(token).values_list("team", flat=True).first():
        lock(team_id)
        if invitation := open_invitation(token):
            return invitation
    raise Http404


def _named_by(token: str) -> InvitationQuerySet:
    return Invitation.objects.filter(token_hash=_hash(token))


def _hash(token: str) -> str:
    return sha256(token.encode()).hexdigest()
