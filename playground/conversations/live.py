"""What a conversation's open pages are told. A push says only that there is news: each page fetches its own view."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from playground.accounts.models import User
from playground.conversations.models import Conversation
from playground.core.live import push, send_after_commit, user_group
from playground.runs.models import Run


def conversation_group(id: UUID | str) -> str:
    return f"conversation.{id}"


def close_sockets(user_ids: Iterable[int]) -> None:
    """Once the transaction commits. Their pages reconnect, and get only what they may still have."""
    for user_id in user_ids:
        send_after_commit(user_group(user_id), {"type": "access.changed"})


def check_access_again(conversation_id: UUID) -> None:
    """The same for everyone who has this conversation open."""
    send_after_commit(conversation_group(conversation_id), {"type": "access.changed"})


def tell_team(conversation: Conversation, **news: Any) -> None:
    if conversation.team_id:
        send_after_commit(conversation_group(conversation.pk), push(**news))


def tell_of_growth(conversation: Conversation, run: Run, **signal: Any) -> None:
    tell_team(conversation, grew=run.pk)


def close_members_sockets(user: User, **signal: Any) -> None:
    close_sockets([user.pk])
