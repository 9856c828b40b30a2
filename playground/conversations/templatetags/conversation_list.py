from typing import Any

from django import template

from playground.accounts.models import User
from playground.conversations.listing import list_context
from playground.conversations.models import Conversation

register = template.Library()
register.inclusion_tag("conversations/_list.html", name="conversation_list")(list_context)


@register.inclusion_tag("conversations/_shelf_buttons.html")
def shelf_buttons(user: User, conversation: Conversation) -> dict[str, Any]:
    shelf = conversation.shelvings.filter(user=user).values_list("shelf", flat=True).first()
    return {"conversation": conversation, "shelf": shelf}
