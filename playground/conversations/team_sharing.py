"""Sharing a conversation with a team, and making it private again."""

from typing import Any

from django.db import transaction

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.conversations.lanes import welcome_team
from playground.conversations.live import close_sockets, conversation_group
from playground.conversations.models import Conversation
from playground.core.live import push, send_after_commit
from playground.teams.models import Membership, Team


@transaction.atomic
def share_with_team(conversation: Conversation, team: Team | None, can_edit: bool = False) -> None:
    """Without a team it becomes private. Raises Membership.DoesNotExist if its owner has just left the team."""
    if team:
        # Leaving waits for this lock, and so finds the conversation shared.
        Membership.objects.select_for_update().get(team=team, user=conversation.owner_id)
    stored = Conversation.objects.select_for_update().filter(pk=conversation.pk)
    old_team_id, could_edit = stored.values_list("team", "team_can_edit").get()
    conversation.team, conversation.team_can_edit = team, can_edit and team is not None
    if (conversation.team_id, conversation.team_can_edit) == (old_team_id, could_edit):
        return
    conversation.save(update_fields=["team", "team_can_edit"])
    if old_team_id and old_team_id != conversation.team_id:
        record(conversation.owner, Action.CONVERSATION_UNSHARED, old_team_id, title=conversation.title)
    if team and team.pk != old_team_id:
        welcome_team(conversation)
    if team:
        action = Action.CONVERSATION_SHARED_TO_EDIT if can_edit else Action.CONVERSATION_SHARED_TO_VIEW
        record(conversation.owner, action, team.pk, title=conversation.title)
    # Those who keep some access connect again, and are judged afresh.
    members = Membership.objects.filter(team=old_team_id).exclude(user=conversation.owner_id) if old_team_id else ()
    close_sockets([member.user_id for member in members])
    send_after_commit(conversation_group(conversation.pk), push(sharing_changed=str(conversation.pk)))


def unshare_when_owner_leaves(team: Team, user: User, role: str | None, **kwargs: Any) -> None:
    if role is None:
        for conversation in Conversation.objects.filter(owner=user, team=team).select_related("owner"):
            share_with_team(conversation, None)
