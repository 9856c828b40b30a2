"""Who may read a visitor's thread, and on what it may run. Forbidden and absent get the same answer."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.connections.models import Connection
from playground.conversations.access import own_conversations
from playground.sharing.models import Link
from playground.visitors.models import Trial, Visit


def open_trial(link: Link) -> Trial:
    trial = get_object_or_404(Trial, link=link, is_on=True)
    trial.link = link
    return trial


def current_visits(link: Link, visitor_key: str) -> QuerySet[Visit]:
    """The one thread that a visitor may read, if they have begun it."""
    return Visit.objects.filter(trial=link.pk, trial__is_on=True, visitor=visitor_key, is_current=True)


def own_visit(user: User, id: UUID) -> Visit:
    visits = Visit.objects.select_related("trial")
    return get_object_or_404(visits, pk=id, trial__link__conversation__in=own_conversations(user))


def guest_connection(owner: User, id: UUID | None) -> Connection | None:
    """The connection, for as long as the owner may use it and let guests run on it."""
    connection = usable_connections(owner).filter(pk=id).first() if id and owner.is_active else None
    return connection if connection and connection.takes_guests_of(owner) else None
