"""Changing a conversation's comments, and telling everyone who has it open."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.comments.models import Comment, Discussion
from playground.conversations.live import conversation_group
from playground.conversations.models import Conversation
from playground.core import limits
from playground.core.live import push, send_after_commit
from playground.gemini.generate.history import parts_of
from playground.gemini.json_types import as_text
from playground.gemini.seam import Message
from playground.runs.models import Turn

EXCERPT_CHARACTERS = 100


def start_discussion(user: User, turn: Turn, text: str) -> None:
    """Raises ValidationError if the conversation has no room for another comment, as `reply_to` does."""
    conversation = turn.thread.conversation
    excerpt = _excerpt(turn)
    with _changing(conversation.pk):
        _add(user, Discussion.objects.create(conversation=conversation, turn=turn, excerpt=excerpt), text)


def reply_to(user: User, discussion: Discussion, text: str) -> None:
    """A reply reopens a resolved discussion, where nobody would see it."""
    with _changing(discussion.conversation_id):
        _add(user, get_object_or_404(Discussion, pk=discussion.pk), text)
        Discussion.objects.filter(pk=discussion.pk).update(is_resolved=False, resolved_by=None)


def set_resolved(user: User, discussion: Discussion, is_resolved: bool) -> None:
    with _changing(discussion.conversation_id):
        unlike = Discussion.objects.filter(pk=discussion.pk, is_resolved=not is_resolved)
        unlike.update(is_resolved=is_resolved, resolved_by=user if is_resolved else None)


def edit_comment(comment: Comment, text: str) -> None:
    if text != comment.text:
        with _changing(comment.discussion.conversation_id):
            Comment.objects.filter(pk=comment.pk).update(text=text, is_edited=True)


def delete_comment(comment: Comment) -> None:
    """The replies to it stay. A discussion goes with its last comment."""
    with _changing(comment.discussion.conversation_id):
        comment.delete()
        Discussion.objects.filter(pk=comment.discussion_id, comments=None).delete()


@contextmanager
def _changing(conversation_id: UUID) -> Iterator[None]:
    """One change at a time. The push holds no comment: each page fetches them, which checks its access again."""
    with transaction.atomic():
        get_object_or_404(Conversation.objects.select_for_update(), pk=conversation_id)
        yield
        send_after_commit(conversation_group(conversation_id), push(comments=str(conversation_id)))


def _add(user: User, discussion: Discussion, text: str) -> None:
    stored = Comment.objects.filter(discussion__conversation=discussion.conversation_id)
    if stored.count() >= limits.COMMENTS_PER_CONVERSATION:
        message = _("This conversation has %(limit)d comments, which is the limit. Delete some first.")
        raise ValidationError(message, params={"limit": limits.COMMENTS_PER_CONVERSATION})
    Comment.objects.create(discussion=discussion, author=user, text=text)


def _excerpt(turn: Turn) -> str:
    parts = parts_of(Message(turn.role, turn.content, protocol=turn.protocol))
    text = "".join(as_text(part.get("text")) for part in parts if not part.get("thought"))
    words = text[: EXCERPT_CHARACTERS * 4].encode(errors="replace").decode().split()
    return Truncator(" ".join(words)).chars(EXCERPT_CHARACTERS)
