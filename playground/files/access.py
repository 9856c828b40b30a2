"""Who may load a file. Forbidden and absent get the same answer, even for an administrator."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.files.models import Attachment
from playground.files.signals import shared_files_wanted


def own_attachment(user: User, id: UUID) -> Attachment:
    return get_object_or_404(Attachment, owner=user, pk=id)


def readable_attachments(user: User, ids: Collection[UUID]) -> dict[UUID, Attachment]:
    """The user's own, and those in a turn that they may read."""
    found = Attachment.objects.in_bulk(ids)
    refused = {id for id, attachment in found.items() if attachment.owner_id != user.pk}
    if refused:
        answers: list[tuple[Any, Any]] = shared_files_wanted.send(Attachment, user=user, ids=list(refused))
        refused -= {id for _receiver, shared in answers for id in shared}
    return {id: attachment for id, attachment in found.items() if id not in refused}


def readable_attachment(user: User, id: UUID) -> Attachment:
    if attachment := readable_attachments(user, [id]).get(id):
        return attachment
    raise Http404
