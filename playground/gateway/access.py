"""Tokens and captured calls are their owner's alone. Forbidden and absent get the same answer."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.connections.models import Connection
from playground.gateway.models import Capture, Token


def takes_tokens_of(connection: Connection, user: User) -> bool:
    """Of a connection that the user may use. Whoever could give the permission does not need it."""
    return connection.takes_guests_of(user) or connection.is_managed_by(user)


def connections_for_tokens(user: User) -> list[Connection]:
    return [connection for connection in usable_connections(user) if takes_tokens_of(connection, user)]


def live_tokens(user: User) -> QuerySet[Token]:
    return Token.objects.filter(owner=user, revoked_at=None)


def own_token(user: User, id: UUID) -> Token:
    return get_object_or_404(live_tokens(user), pk=id)


def own_captures(user: User) -> QuerySet[Capture]:
    return Capture.objects.filter(owner=user, expires_at__gt=timezone.now()).select_related("run", "token")


def own_capture(user: User, id: int) -> Capture:
    return get_object_or_404(own_captures(user).select_related("run__turn__parent"), pk=id)
