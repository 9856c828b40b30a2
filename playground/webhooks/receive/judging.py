"""Deciding whether a delivery is genuine, and meant for this inbox."""

import time
from dataclasses import dataclass

from asgiref.sync import sync_to_async

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.gemini.signatures import header_fault, matches_secret, schemes
from playground.runs.models import Run
from playground.webhooks.models import Secret, Webhook
from playground.webhooks.models.inbox import Verdict
from playground.webhooks.receive.incoming import Incoming
from playground.webhooks.receive.keys import KeysUnavailableError, is_signed_by
from playground.webhooks.receive.subjects import connections_awaiting_an_id, find_run, wait_for_run


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    run: Run | None
    """The owner's run that the body names, whatever the verdict."""
    webhook: Webhook | None = None
    """The one whose secret signed it, current or not."""


async def judge(owner: User, incoming: Incoming) -> Judgement:
    offered = schemes(incoming.headers)
    awaiting = await connections_awaiting_an_id(owner) if incoming.names_an_interaction else []
    run = await find_run(owner, incoming.subject)
    secret = await _matching_secret(owner, incoming) if "v1" in offered else None
    webhook = secret.webhook if secret else None

    if fault := header_fault(incoming.headers, time.time()):
        return Judgement(Verdict(fault), run, webhook)
    if secret and not secret.has_expired:
        connection = next((each for each in awaiting if each.pk == secret.webhook.connection_id), None)
        if connection and not run:
            run = await wait_for_run(owner, incoming.subject, connection)
        return Judgement(Verdict.SECRET, run, webhook)
    if "v1a" in offered:
        try:
            return await (_judge_key(incoming, run) if run else _judge_early_key(owner, incoming, awaiting))
        except KeysUnavailableError:
            return Judgement(Verdict.NO_KEYS, run)
    if secret:
        return Judgement(Verdict.OLD_SECRET, run, webhook)
    return Judgement(Verdict.UNKNOWN_SECRET if "v1" in offered else Verdict.SCHEME, run)


@sync_to_async
def _matching_secret(owner: User, incoming: Incoming) -> Secret | None:
    """A current secret if any matches: during a rotation, a sender signs with the old one too."""
    secrets = Secret.objects.filter(webhook__owner=owner).exclude(encrypted="").select_related("webhook")
    current_first = sorted(secrets, key=lambda secret: secret.has_expired)
    return next((each for each in current_first if matches_secret(each.value(), incoming.headers, incoming.body)), None)


async def _judge_key(incoming: Incoming, run: Run) -> Judgement:
    """Published keys sign for every customer, so only the run makes a delivery ours."""
    if not run.connection or run.upstream_id != incoming.subject:
        return Judgement(Verdict.UNKNOWN_RUN, run)
    return Judgement(Verdict.KEY if await is_signed_by(run.connection, incoming) else Verdict.UNKNOWN_KEY, run)


async def _judge_early_key(owner: User, incoming: Incoming, awaiting: list[Connection]) -> Judgement:
    verdict = Verdict.UNKNOWN_RUN
    for connection in awaiting:
        try:
            if not await is_signed_by(connection, incoming):
                continue
        except KeysUnavailableError:
            verdict = Verdict.NO_KEYS
            continue
        if run := await wait_for_run(owner, incoming.subject, connection):
            return await _judge_key(incoming, run)
        verdict = Verdict.EARLY
    return Judgement(verdict, None)
