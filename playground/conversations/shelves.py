"""Pinning and archiving, which each reader of a conversation does for themselves."""

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.access import readable_conversations
from playground.conversations.models import Conversation, Shelf, Shelving
from playground.core import limits


def shelf_for(user: User) -> Subquery:
    """To annotate conversations with."""
    return Subquery(Shelving.objects.filter(user=user, conversation=OuterRef("pk")).values("shelf"))


def on_shelf(user: User, shelf: Shelf) -> QuerySet[Conversation]:
    """The last one that was put there comes first."""
    shelved = readable_conversations(user).filter(shelvings__user=user, shelvings__shelf=shelf)
    return shelved.order_by("-shelvings__shelved_at")


def shelve(user: User, conversation: Conversation, shelf: str) -> None:
    """A blank shelf puts it back in the list. Raises ValidationError for a pin too many."""
    if not shelf:
        Shelving.objects.filter(user=user, conversation=conversation).delete()
        return
    if shelf == Shelf.PINNED and on_shelf(user, Shelf.PINNED).exclude(pk=conversation.pk).count() >= limits.PINS:
        raise ValidationError(_("You can pin %(limit)d conversations. Unpin one first.") % {"limit": limits.PINS})
    Shelving.objects.update_or_create(
        user=user, conversation=conversation, defaults={"shelf": shelf, "shelved_at": timezone.now()}
    )
