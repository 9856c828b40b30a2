from django import template
from django.utils.translation import gettext as _

from playground.webhooks.models import Webhook
from playground.webhooks.receive.addresses import inbox_at, token_in

register = template.Library()


@register.filter
def without_token(uri: str, viewer_id: int | None = None) -> str:
    """An inbox's address is a secret, so it is named instead."""
    if not (inbox := inbox_at(uri)):
        return uri
    if inbox.token != token_in(uri):
        return _("A retired inbox address")
    return _("Your inbox") if inbox.pk == viewer_id else _("An inbox on this server")


@register.filter
def title_of(webhook: Webhook) -> str:
    return webhook.name or without_token(webhook.uri, webhook.owner_id)
