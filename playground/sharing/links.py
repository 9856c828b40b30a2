"""Making and revoking links."""

import secrets
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.audit.actions import Action
from playground.audit.log import record
from playground.conversations.models import Conversation
from playground.core import limits
from playground.core.secrets import encrypt
from playground.sharing.access import hash_of
from playground.sharing.live import close_sockets
from playground.sharing.models import Link
from playground.sharing.titles import title_of_branch

TOKEN_BYTES = 24


@transaction.atomic
def create_link(conversation: Conversation, tip_id: int, *, title: str = "", **options: Any) -> Link:
    """`tip_id` is a reply of the conversation, and `options` are fields of Link. Raises ValidationError."""
    get_object_or_404(Conversation.objects.select_for_update(), pk=conversation.pk)
    if conversation.links.open().count() >= limits.LINKS_PER_CONVERSATION:
        message = _("A conversation can have %(limit)d links. Revoke one first.")
        raise ValidationError(message, params={"limit": limits.LINKS_PER_CONVERSATION})
    token = secrets.token_urlsafe(TOKEN_BYTES)
    link = Link.objects.create(
        conversation=conversation,
        tip_id=tip_id,
        token_hash=hash_of(token),
        encrypted_token=encrypt(token),
        title=title or title_of_branch(conversation, tip_id),
        **options,
    )
    record(conversation.owner, Action.PUBLIC_LINK_CREATED if link.is_public else Action.LINK_CREATED, title=link.title)
    return link


@transaction.atomic
def revoke_link(link: Link) -> None:
    if Link.objects.filter(pk=link.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(link.conversation.owner, Action.LINK_REVOKED, title=link.title)
        close_sockets(link.pk)
