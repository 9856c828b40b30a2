from typing import Any

from django import template
from django.db.models import QuerySet

from playground.accounts.models import User
from playground.conversations.listing import list_context
from playground.conversations.models import Conversation, Shelving
from playground.core.prepared import first, prepared

register = template.Library()
register.inclusion_tag("conversations/_list.html", name="conversation_list")(list_context)


@register.inclusion_tag("conversations/_shelf_buttons.html")
def shelf_buttons(user: User, conversation: Conversation) -> dict[str, Any]:
    return {"conversation": conversation, "shelf": first(_shelf(user, conversation))}


@prepared
def _shelf(user: User, conversation: Conversation) -> QuerySet[Shelving, str]:
    return Shelving.objects.filter(user=user, conversation=conversation).values_list("shelf", flat=True)
