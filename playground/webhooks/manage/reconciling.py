"""Compares our records with what each upstream has, and deals with the webhooks that nobody here holds."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from asgiref.sync import sync_to_async
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.connections.diagnosis import Verdict
from playground.connections.models import Connection
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.webhooks_api import RemoteWebhook
from playground.webhooks.access import claimed_ids, own_webhooks, records_under_key, sees_unclaimed
from playground.webhooks.manage import records
from playground.webhooks.manage.back_ends import upstream
from playground.webhooks.manage.operations import check_room
from playground.webhooks.manage.problems import RefusedError, verdict_on
from playground.webhooks.models import Webhook


@dataclass
class Report:
    """What one connection's list showed."""

    connection: Connection
    verdict: Verdict | None = None
    has_api: bool = True
    news: list[tuple[Webhook, str]] = field(default_factory=list)
    unclaimed: list[RemoteWebhook] = field(default_factory=list)


async def refresh(user: User) -> list[Report]:
    used = {pk async for pk in own_webhooks(user).values_list("connection", flat=True)}
    usable = usable_connections(user)
    wanted = [each async for each in usable if each.pk in used or await sync_to_async(sees_unclaimed)(user, each)]
    return await asyncio.gather(*(_refresh_one(user, each, is_used=each.pk in used) for each in wanted))


def describe(webhook: Webhook, differences: Sequence[str]) -> str:
    if webhook.is_removed:
        return _("Removed elsewhere.")
    if "is_removed" in differences:
        return _("The service has it again.")
    words = {"name": _("name"), "uri": _("URI"), "events": _("events"), "state": _("state"), "secrets": _("secrets")}
    return _("Changed elsewhere: %(fields)s.") % {"fields": ", ".join(words[name] for name in differences)}


async def take_over(user: User, connection: Connection, upstream_id: str) -> Webhook:
    await sync_to_async(_check_unclaimed)(connection, upstream_id)
    remote = await (await upstream(connection)).get(upstream_id)
    return await sync_to_async(_claim)(Webhook(owner=user, connection=connection), remote)


async def delete_unclaimed(connection: Connection, upstream_id: str) -> None:
    await sync_to_async(_check_unclaimed)(connection, upstream_id)
    try:
        await (await upstream(connection)).delete(upstream_id)
    except UpstreamError as error:
        if error.failure.kind != Kind.GONE:
            raise


async def _refresh_one(user: User, connection: Connection, is_used: bool) -> Report:
    asked_at = timezone.now()
    try:
        listed = await (await upstream(connection)).list()
    except UpstreamError as error:
        if error.failure.kind == Kind.NO_WEBHOOKS and not is_used:
            return Report(connection, has_api=False)
        return Report(connection, verdict_on(error))
    remotes = await sync_to_async(lambda: {each.id: each for each in map(records.tidied, listed)})()
    return await sync_to_async(_reconcile)(user, connection, remotes, asked_at)


@transaction.atomic
def _reconcile(user: User, connection: Connection, remotes: dict[str, RemoteWebhook], asked_at: datetime) -> Report:
    report = Report(connection)
    # A record written since the list was asked for is newer than the list.
    for webhook in own_webhooks(user).filter(connection=connection, updated_at__lte=asked_at):
        if remote := remotes.get(webhook.upstream_id):
            if differences := records.store(webhook, remote):
                report.news.append((webhook, describe(webhook, differences)))
        elif not webhook.is_removed:
            records.write(webhook, is_removed=True)
            report.news.append((webhook, describe(webhook, [])))
    if sees_unclaimed(user, connection):
        claimed = claimed_ids(connection)
        report.unclaimed = [remote for remote in remotes.values() if remote.id not in claimed]
    return report


@transaction.atomic
def _claim(webhook: Webhook, remote: RemoteWebhook) -> Webhook:
    if webhook.connection:
        upstream_id = records.tidied(remote).id
        _check_unclaimed(webhook.connection, upstream_id)
        # A deactivated owner who comes back must not hold it too.
        records_under_key(webhook.connection).filter(upstream_id=upstream_id).delete()
    check_room(webhook.owner_id)
    records.store_new(webhook, remote)
    return webhook


def _check_unclaimed(connection: Connection, upstream_id: str) -> None:
    if upstream_id in claimed_ids(connection):
        raise RefusedError(_("That webhook has an owner now"), _("Press Refresh to see what is left."))
