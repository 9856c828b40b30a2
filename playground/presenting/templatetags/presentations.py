from django import template

from playground.presenting.positions import position_on
from playground.sharing.models import Link

register = template.Library()


@register.simple_tag
def current_show(link: Link) -> str:
    position = position_on(link.pk)
    return position.show if position and position.is_current else ""
