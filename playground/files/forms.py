from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID, uuid5

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.files.access import readable_attachments
from playground.files.models import Attachment
from playground.files.store import copy_attachments


def attachments_in_order(user: User, ids: Iterable[object]) -> list[Attachment]:
    """The user's attachments with these ids, each once. Skips ids that are unknown or malformed."""
    wanted = _distinct(ids)
    found = Attachment.objects.filter(owner=user).in_bulk(wanted)
    return [found[id] for id in wanted if id in found]


def attachments_to_send(user: User, ids: Iterable[object]) -> dict[UUID, Attachment]:
    """By the id that was asked for, in order. A file of a shared turn becomes the user's own copy."""
    wanted = _distinct(ids)
    found = readable_attachments(user, wanted)
    # The copy's id follows from the original's, so asking twice makes one copy.
    copy_ids = {id: uuid5(id, str(user.pk)) for id, file in found.items() if file.owner_id != user.pk}
    if copy_ids:
        copy_attachments(user, {copy_id: found.pop(id) for id, copy_id in copy_ids.items()})
        copies = Attachment.objects.filter(owner=user).in_bulk(list(copy_ids.values()))
        found |= {id: copies[copy_id] for id, copy_id in copy_ids.items() if copy_id in copies}
    return {id: found[id] for id in wanted if id in found}


def _distinct(ids: Iterable[object]) -> list[UUID]:
    wanted: dict[UUID, None] = {}
    for id in ids:
        with suppress(ValueError):
            wanted[UUID(str(id))] = None
        if len(wanted) == limits.ATTACHMENTS_PER_PROMPT:
            break
    return list(wanted)


class AttachmentsField(forms.Field):
    """The tray's repeated hidden input. Set `owner` before the form is cleaned."""

    owner: User
    widget = forms.MultipleHiddenInput
    default_error_messages = {
        "too_many": _("A prompt can have at most %(limit)d attachments. Remove some."),
        "unknown": _("An attachment is no longer on the server. Remove it and attach it again."),
    }

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, **kwargs)

    def to_python(self, value: Any) -> list[Attachment]:
        ids = dict.fromkeys(value or ())
        if len(ids) > limits.ATTACHMENTS_PER_PROMPT:
            raise ValidationError(self.error_messages["too_many"], "too_many", {"limit": limits.ATTACHMENTS_PER_PROMPT})
        attachments = attachments_to_send(self.owner, ids)
        if len(attachments) < len(ids):
            raise ValidationError(self.error_messages["unknown"], "unknown")
        return list(dict.fromkeys(attachments.values()))
