"""Who may read, edit and manage a conversation and what is in it. Forbidden and absent get the same answer.

What is in the trash is absent for everyone. Its owner reaches it only through `trashed_conversations`.
"""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.conversations.models import Conversation
from playground.core.locks import lock_until_commit
from playground.core.prepared import Row, prepared
from playground.runs.models import Run, Turn
from playground.teams.models import WORKING_ROLES, Membership

_OF_TURN = "thread__conversation__"
_OF_RUN = f"turn__{_OF_TURN}"


def _kept(path: str = "") -> Q:
    return Q(**{f"{path}trashed_at": None})


def _shared_with(user: User, path: str = "") -> Q:
    return Q(**{f"{path}team__in": Membership.objects.filter(user=user).values("team")})


def _readable(user: User, path: str = "") -> Q:
    return (Q(**{f"{path}owner": user}) | _shared_with(user, path)) & _kept(path)


def _editable(user: User, path: str = "") -> Q:
    teams = Membership.objects.filter(user=user, role__in=WORKING_ROLES).values("team")
    as_member = Q(**{f"{path}team_can_edit": True, f"{path}team__in": teams})
    return (Q(**{f"{path}owner": user}) | as_member) & _kept(path)


def own_conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(_kept(), owner=user)


def trashed_conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(owner=user, trashed_at__isnull=False)


def teammates_conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(_shared_with(user), _kept()).exclude(owner=user)


def readable_conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(_readable(user))


def own_conversation(user: User, id: UUID) -> Conversation:
    return get_object_or_404(own_conversations(user), pk=id)


def readable_conversation(user: User, id: UUID) -> Conversation:
    return get_object_or_404(readable_conversations(user), pk=id)


def editable_conversation(user: User, id: UUID) -> Conversation:
    return get_object_or_404(Conversation, _editable(user), pk=id)


def lock_new(id: UUID) -> None:
    """For a conversation that two requests may both be about to create."""
    lock_until_commit(f"conversation {id}")


def lock_editable(user: User, **lookup: UUID | int) -> Conversation:
    """Call it in a transaction. Since the view looked, the conversation may have been trashed, deleted or unshared."""
    conversation = get_object_or_404(Conversation.objects.select_for_update(), **lookup)
    if not can_edit(user, conversation):
        raise Http404
    return conversation


def can_edit(user: User, conversation: Conversation) -> bool:
    if conversation.trashed_at:
        return False
    return conversation.owner_id == user.pk or Conversation.objects.filter(_editable(user), pk=conversation.pk).exists()


def readable_turn(user: User, id: int) -> Turn:
    return _found(_readable_turns(user, id))


def editable_turn(user: User, id: int) -> Turn:
    return _found(_editable_turns(user, id))


def readable_runs(user: User) -> QuerySet[Run]:
    return Run.objects.filter(_readable(user, _OF_RUN))


def own_runs(user: User) -> QuerySet[Run]:
    """Those that the user started, in whoever's conversation."""
    return readable_runs(user).filter(user=user)


def readable_run(user: User, id: int) -> Run:
    return _found(_readable_runs(user, id))


def editable_run(user: User, id: int) -> Run:
    return _found(_editable_runs(user, id))


def _found(rows: list[Row]) -> Row:
    if not rows:
        raise Http404
    return rows[0]


_TURNS = Turn.objects.select_related("thread__conversation").defer("content")
_RUNS = Run.objects.select_related("turn").defer("settings", "request")
_readable_turns = prepared(lambda user, id: _TURNS.filter(_readable(user, _OF_TURN), pk=id))
_editable_turns = prepared(lambda user, id: _TURNS.filter(_editable(user, _OF_TURN), pk=id))
_readable_runs = prepared(lambda user, id: _RUNS.filter(_readable(user, _OF_RUN), pk=id))
_editable_runs = prepared(lambda user, id: _RUNS.filter(_editable(user, _OF_RUN), pk=id))
