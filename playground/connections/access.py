"""Who may use and change a connection. Forbidden and absent get the same answer."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.http import Http404

from playground.accounts.models import User
from playground.connections.models import Connection, Source
from playground.core.prepared import first, prepared
from playground.teams.models import WORKING_ROLES, Membership

_PREFERENCE = ("-key_variable", F("owner").asc(nulls_last=True), "-created_at")
_AVAILABLE = (
    Connection.objects.filter(is_available=True).select_related("owner", "team").order_by("source", *_PREFERENCE)
)
_WORKING_IN = Membership.objects.filter(role__in=WORKING_ROLES).values("team")


def usable_connections(user: User) -> QuerySet[Connection]:
    """The user's own, newest first, then their teams', then the environment's, then the sandbox."""
    teams = _WORKING_IN.filter(user=user.pk)
    return _AVAILABLE.filter(Q(owner=user.pk) | Q(team__in=teams) | Q(owner=None, team=None))


list_usable_connections = prepared(usable_connections)


def may_use(user: User, connection: Connection) -> bool:
    """Whether it is among `usable_connections`, for a caller that has it already and cannot wait for that query."""
    if connection.team_id:
        return connection.is_available and _WORKING_IN.filter(user=user.pk, team=connection.team_id).exists()
    return connection.is_available and connection.owner_id in (None, user.pk)


def usable_connection(user: User, id: UUID | str) -> Connection:
    try:
        return usable_connections(user).get(pk=id)
    except (Connection.DoesNotExist, ValidationError):
        raise Http404 from None


def own_connection(user: User, id: UUID | str) -> Connection:
    connection = usable_connection(user, id)
    if not connection.is_managed_by(user):
        raise Http404
    return connection


def default_connection(user: User) -> Connection | None:
    """An environment connection (GEMINI_API_KEY before AIPROXY_API_KEY), else the user's newest, else a team's."""
    return first(_preferred(user))


@prepared
def _preferred(user: User) -> QuerySet[Connection]:
    return usable_connections(user).exclude(source=Source.SANDBOX).order_by(*_PREFERENCE)[:1]
