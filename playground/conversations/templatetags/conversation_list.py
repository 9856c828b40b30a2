from django import template

from playground.conversations.listing import list_context

register = template.Library()
register.inclusion_tag("conversations/_list.html", name="conversation_list")(list_context)
