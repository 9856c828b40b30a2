"""Storing and deleting a connection, with its lines in the audit log. None of them holds any part of a key."""

from django.db import transaction

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.connections.models import Connection

_ACCESS_FIELDS = ("allows_guests", "allows_webhooks", "allowed_resources")


@transaction.atomic
def save_connection(actor: User, connection: Connection) -> None:
    before = Connection.objects.select_for_update().filter(pk=connection.pk).first()
    actions = _changes(before, connection) if before else [Action.CONNECTION_CREATED]
    if connection.team_id and {Action.CONNECTION_CREATED, Action.ADDRESS_CHANGED, Action.KEY_REPLACED} & set(actions):
        connection.vouched_by = actor
    connection.save()
    for action in actions:
        _record(actor, action, connection)


@transaction.atomic
def delete_connection(actor: User, connection: Connection) -> None:
    _record(actor, Action.CONNECTION_DELETED, connection)
    connection.delete()


def _changes(before: Connection, after: Connection) -> list[Action]:
    actions = []
    if before.base_url != after.base_url:
        actions.append(Action.ADDRESS_CHANGED)
    if before.encrypted_key != after.encrypted_key:
        actions.append(Action.KEY_REPLACED if after.encrypted_key else Action.KEY_REMOVED)
    if any(getattr(before, name) != getattr(after, name) for name in _ACCESS_FIELDS):
        actions.append(Action.CONNECTION_ACCESS_CHANGED)
    return actions


def _record(actor: User, action: Action, connection: Connection) -> None:
    # Administrators read the log of personal connections too, and a gateway's path can be a secret.
    host = connection.base_url.split("/")[2]
    record(actor, action, connection.team_id, connection=connection.name, host=host)
