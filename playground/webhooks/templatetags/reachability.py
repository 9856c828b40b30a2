from django import template

from playground.webhooks.receive.addresses import is_reachable_from_outside

register = template.Library()
register.simple_tag(is_reachable_from_outside)
