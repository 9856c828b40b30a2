"""Whose run a delivery is about."""

import asyncio
import re

from asgiref.sync import sync_to_async
from django.db.models import Q, QuerySet

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.conversations.access import own_runs
from playground.gemini.reply import Status
from playground.runs.models import Run
from playground.webhooks.models import Webhook
from playground.webhooks.receive.incoming import Incoming

LOOKS_FOR_AN_ID = 10
BETWEEN_LOOKS_SECONDS = 0.1
_OUR_OWN_NAME = re.compile(r"run_([0-9]{1,18})")


@sync_to_async
def find_run(owner: User, subject: str, connection: Connection | None = None) -> Run | None:
    named = Q(upstream_id=subject)
    if match := _OUR_OWN_NAME.fullmatch(subject):
        named |= Q(pk=match[1])
    runs = own_runs(owner).filter(named).select_related("connection").defer("settings", "request")
    return (runs.filter(connection=connection) if connection else runs).last() if subject else None


@sync_to_async
def connections_awaiting_an_id(owner: User) -> list[Connection]:
    """Ask this before `find_run`, or an id that is saved between the two escapes both."""
    unnamed = Run.objects.filter(user=owner, status=Status.RUNNING, upstream_id="", turn__protocol="interactions")
    return list(Connection.objects.filter(pk__in=unnamed.values("connection")))


async def wait_for_run(owner: User, subject: str, connection: Connection) -> Run | None:
    """An upstream can report on a run a moment before its id is saved here."""
    for _ in range(LOOKS_FOR_AN_ID):
        await asyncio.sleep(BETWEEN_LOOKS_SECONDS)
        if run := await find_run(owner, subject, connection):
            return run
    return None


def may_be_anothers(owner: User, incoming: Incoming, signer: Webhook | None) -> bool:
    """For a delivery that names none of the owner's runs. A webhook hears of every run that is made with its key."""
    others: QuerySet[Run] = Run.objects.exclude(user=owner, purpose="")
    if incoming.subject and others.filter(upstream_id=incoming.subject).exists():
        return True
    # Their run may not have its id yet, or may have been deleted.
    connection = signer.connection_id if signer and incoming.names_an_interaction else None
    return connection is not None and others.filter(connection=connection).exists()
