from django import template

from playground.webhooks.deliver.log import read_log

register = template.Library()
register.simple_tag(read_log, name="delivery_log")
