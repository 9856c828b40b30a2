from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.files.models import Attachment


def attachments_in_order(user: User, ids: Iterable[object]) -> list[Attachment]:
    """The user's attachments with these ids, each once. Skips ids that are unknown or malformed."""
    wanted: dict[UUID, None] = {}
    for id in ids:
        with suppress(ValueError):
            wanted[UUID(str(id))] = None
        if len(wanted) == limits.ATTACHMENTS_PER_PROMPT:
            break
    found = Attachment.objects.filter(owner=user).in_bulk(wanted) if wanted else {}
    return [found[id] for id in wanted if id in found]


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
        attachments = attachments_in_order(self.owner, ids)
        if len(attachments) < len(ids):
            raise ValidationError(self.error_messages["unknown"], "unknown")
        return attachments
