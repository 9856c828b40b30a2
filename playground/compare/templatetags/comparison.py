from django import template
from django.template.loader import render_to_string

from playground.compare.board import board_of
from playground.compare.lanes import lanes_of

register = template.Library()


@register.simple_tag(takes_context=True)
def comparison(context: template.RequestContext) -> str:
    request, conversation = context["request"], context.get("conversation")
    return render_to_string("compare/_board.html", board_of(lanes_of(request.user, conversation)), request)
