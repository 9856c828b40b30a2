"""Who may open a conversation and what is in it: its owner alone. Forbidden and absent get the same answer."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.conversations.models import Conversation, Lane
from playground.runs.models import Run, Turn


def own_conversations(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(owner=user)


def own_conversation(user: User, id: UUID) -> Conversation:
    return get_object_or_404(own_conversations(user), pk=id)


def own_lanes(user: User) -> QuerySet[Lane]:
    return Lane.objects.filter(conversation__owner=user).select_related("conversation")


def own_turn(user: User, id: int) -> Turn:
    return get_object_or_404(Turn.objects.defer("content"), thread__conversation__owner=user, pk=id)


def own_runs(user: User) -> QuerySet[Run]:
    return Run.objects.filter(turn__thread__conversation__owner=user)


def own_run(user: User, id: int) -> Run:
    return get_object_or_404(own_runs(user).select_related("turn").defer("settings", "request"), pk=id)
