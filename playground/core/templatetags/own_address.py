from django import template
from django.http import HttpRequest

from playground.core.reachability import Reach, absolute_url, reach_of

register = template.Library()


@register.simple_tag
def reach_of_links(request: HttpRequest) -> Reach:
    return reach_of(absolute_url(request, "/"))
