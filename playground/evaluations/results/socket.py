from channels.db import database_sync_to_async

from playground.evaluations.engine.changes import evaluation_group
from playground.evaluations.models import Evaluation
from playground.workbench.socket import WorkbenchSocket


class ResultsSocket(WorkbenchSocket):
    """A signed-in user's socket that also hears when one evaluation changes."""

    async def connect(self) -> None:
        user, id = self.scope["user"], self.scope["url_route"]["kwargs"]["id"]
        if (
            user.is_authenticated
            and await database_sync_to_async(Evaluation.readable(user).filter(pk=id).exists, thread_sensitive=False)()
        ):
            await self.join(evaluation_group(id))
            await super().connect()
        else:
            await self.close()
