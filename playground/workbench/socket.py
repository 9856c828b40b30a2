"""The socket of a signed-in user's page."""

from channels.db import database_sync_to_async

from playground.conversations.access import readable_runs
from playground.core.live import push, user_group
from playground.gemini.json_types import JsonObject
from playground.runs.audiences import Audience
from playground.runs.badges import badges_of
from playground.runs.models import Run
from playground.runs.watching import WatchingConsumer


class WorkbenchSocket(WatchingConsumer):
    async def connect(self) -> None:
        self.user = self.scope["user"]
        if self.user.is_authenticated:
            await self.join(user_group(self.user.pk))
            await self.accept()
        else:
            await self.close()

    def find_run(self, run_id: int) -> tuple[Run, Audience] | None:
        run = readable_runs(self.user).defer("settings", "request").filter(pk=run_id).first()
        return (run, Audience.of_reader(self.user.pk, run)) if run else None

    async def receive_other(self, message: JsonObject) -> None:
        if "badges" in message:
            await self.post(push(badges=await database_sync_to_async(badges_of, thread_sensitive=False)(self.user.pk)))
        else:
            await super().receive_other(message)
