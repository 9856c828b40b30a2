"""Deleting what an upstream keeps of a run."""

from collections.abc import Iterable
from contextlib import aclosing, suppress
from dataclasses import dataclass

from django.db.models import QuerySet

from playground.core import outbound
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import UpstreamError
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Stored
from playground.gemini.transport import exchange
from playground.runs.models import Run

ANSWER_SECONDS = 8


@dataclass(frozen=True)
class StoredWork:
    endpoint: Endpoint
    is_trusted: bool
    stored: Stored

    async def delete(self) -> None:
        """An upstream that refuses will let it expire."""
        client, stored = outbound.client(self.is_trusted), self.stored
        answer = exchange(client, self.endpoint, "DELETE", stored.path, None, ANSWER_SECONDS, stored.headers)
        with suppress(UpstreamError):
            async with aclosing(answer):
                await anext(answer, None)


def stored_work(protocol: str, ids: Iterable[str], endpoint: Endpoint, is_trusted: bool) -> list[StoredWork]:
    return [StoredWork(endpoint, is_trusted, stored) for id in ids if (stored := ADAPTERS[protocol].stored(id))]


def stored_work_of(runs: QuerySet[Run]) -> list[StoredWork]:
    """Of those that have ended, and whose connection still stands."""
    found = []
    kept = runs.exclude(upstream_ids=[]).select_related("turn", "connection__owner")
    for run in kept.defer("settings", "request", "turn__content", "connection__listed_models"):
        if connection := run.connection:
            with suppress(UpstreamError):
                found += stored_work(
                    run.turn.protocol, run.upstream_ids, connection.endpoint(), connection.is_trusted()
                )
    return found
