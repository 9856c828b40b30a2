from django import template

from playground.conversations.models import Conversation
from playground.conversations.team_form import TeamShareForm

register = template.Library()


@register.simple_tag
def team_share_form(conversation: Conversation) -> TeamShareForm:
    return TeamShareForm(conversation)
