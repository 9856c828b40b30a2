"""Ending invitations before their time."""

from uuid import UUID

from django.db import transaction

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.teams.access import lock_as_owner
from playground.teams.models import InvitationQuerySet


@transaction.atomic
def revoke(owner: User, team_id: UUID, invitation_id: UUID) -> None:
    revoke_all(owner, lock_as_owner(owner, team_id).invitations.filter(pk=invitation_id))


def revoke_all(actor: User, invitations: InvitationQuerySet) -> None:
    """Call it with the team's lock held."""
    for invitation in invitations.unspent():
        record(actor, Action.INVITATION_REVOKED, invitation.team_id, role=invitation.role)
    invitations.delete()
