"""Who may see and change a webhook. Forbidden and absent get the same answer."""

from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.connections.access import usable_connection
from playground.connections.models import Connection
from playground.gemini.errors import UpstreamError
from playground.webhooks.models import Webhook


def own_webhooks(user: User) -> QuerySet[Webhook]:
    """Nobody sees another's, not even an administrator."""
    return Webhook.objects.filter(owner=user).select_related("connection__owner").order_by("-created_at")


def own_webhook(user: User, id: UUID) -> Webhook:
    return get_object_or_404(own_webhooks(user), pk=id)


def sees_unclaimed(user: User, connection: Connection) -> bool:
    return user.is_administrator if connection.is_simulated else connection.is_managed_by(user)


def overseen_connection(user: User, id: UUID) -> Connection:
    connection = usable_connection(user, id)
    if not sees_unclaimed(user, connection):
        raise Http404
    return connection


def claimed_ids(connection: Connection) -> set[str]:
    return set(records_under_key(connection).filter(owner__is_active=True).values_list("upstream_id", flat=True))


def records_under_key(connection: Connection) -> QuerySet[Webhook]:
    """Everyone's, through this connection or another with the same address and key."""
    key = connection.endpoint().key
    twins = [connection.pk]
    for other in Connection.objects.filter(base_url=connection.base_url):
        with suppress(UpstreamError):
            if other.endpoint().key == key:
                twins.append(other.pk)
    return Webhook.objects.filter(connection__in=twins)
