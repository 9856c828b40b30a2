"""Whoever may read a conversation may comment on it. Forbidden and absent get the same answer."""

from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.comments.models import Comment, Discussion
from playground.conversations.access import readable_conversations


def readable_discussion(user: User, id: int) -> Discussion:
    return get_object_or_404(Discussion, pk=id, conversation__in=readable_conversations(user))


def own_comment(user: User, id: int) -> Comment:
    comments = Comment.objects.filter(author=user, discussion__conversation__in=readable_conversations(user))
    return get_object_or_404(comments.select_related("discussion"), pk=id)
