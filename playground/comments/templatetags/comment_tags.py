from django import template

from playground.comments.models import Discussion
from playground.conversations.models import Conversation
from playground.core.prepared import prepared

register = template.Library()
_any_discussion = prepared(lambda conversation: Discussion.objects.filter(conversation=conversation).values("pk")[:1])


@register.filter
def uses_comments(conversation: Conversation) -> bool:
    """Whether its page loads the comments' script at once."""
    return conversation.team_id is not None or bool(_any_discussion(conversation))
