from django import template

from playground.conversations.models import Conversation

register = template.Library()


@register.filter
def uses_comments(conversation: Conversation) -> bool:
    """Whether its page loads the comments' script at once."""
    return conversation.team_id is not None or conversation.discussions.exists()
