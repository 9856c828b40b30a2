"""The socket of a visitor's page, which reaches their own thread and nothing else."""

from typing import Any

from django.http import Http404

from playground.gemini.json_types import JsonObject
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.watching import WatchingConsumer
from playground.sharing.socket import LinkSocket
from playground.visitors.access import current_visits
from playground.visitors.identity import visitor_key
from playground.visitors.live import visitor_group
from playground.visitors.models import Trial


class VisitorSocket(LinkSocket):
    """It opens and closes with the link, but has nothing to do with the link's branch."""

    async def accept(self, subprotocol: str | None = None, headers: Any = None) -> None:
        await self.join(visitor_group(self._visitor))
        await super().accept(subprotocol, headers)

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        visit = current_visits(self.link, self._visitor).first()
        run = visit.runs.defer("settings", "request").filter(pk=run_id).first() if visit else None
        return (run, self.link.audience()) if run else None

    async def watch(self, run_id: int) -> None:
        await WatchingConsumer.watch(self, run_id)

    async def run_ended(self, message: dict[str, Any]) -> None:
        await WatchingConsumer.run_ended(self, message)

    async def receive_other(self, message: JsonObject) -> None:
        await WatchingConsumer.receive_other(self, message)

    async def link_grew(self, message: dict[str, Any]) -> None:
        pass

    def _load(self) -> None:
        super()._load()
        if not Trial.objects.filter(link=self.link, is_on=True).exists():
            raise Http404
        self._visitor = visitor_key(self.link, self.scope["cookies"], self.scope["user"].pk)
