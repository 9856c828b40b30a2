"""What one reader may see of requests and events in a conversation that others have run in too."""

import re
from dataclasses import replace

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.gemini.seam import Request
from playground.runs.copies import REMOVED, copied_body, copied_event, without_address, without_suggestions
from playground.runs.events import Event, EventKind
from playground.runs.models import Run

# A shorter id may well be a word of the answer.
_UNMISTAKABLE_ID_LENGTH = 8


class Reader:
    def __init__(self, user: User, thread_id: int | None) -> None:
        others = list(Run.objects.filter(turn__thread=thread_id).exclude(user=user).values_list("upstream_ids"))
        self._has_company = bool(others)
        self._foreign_ids = {id for (ids,) in others for id in ids}

    def request(self, request: Request) -> Request:
        """Even one's own request can build on a teammate's reply."""
        if not self._has_company:
            return request
        body = dict(request.body)
        if request.history_field in body:
            body[request.history_field] = without_suggestions(body[request.history_field])
        if str(body.get("previous_interaction_id")) in self._foreign_ids:
            body["previous_interaction_id"] = REMOVED
        return replace(request, body=body)

    def text(self, text: str) -> str:
        for id in self._foreign_ids:
            if len(id) >= _UNMISTAKABLE_ID_LENGTH:
                text = text.replace(id, REMOVED)
        return text


class RunReader(Reader):
    """Another's run is read as a copy of it would be."""

    def __init__(self, user: User, run: Run) -> None:
        super().__init__(user, run.turn.thread_id)
        self._run = run
        self.is_asker = run.user_id == user.pk
        self.sees_address = self.is_asker or run.connection_id in usable_connections(user).values_list("pk", flat=True)

    @property
    def root(self) -> str:
        """Up to the API version. A fork's log does not say."""
        return re.sub(r"(models/[^/]+|interactions)$", "", self._run.request["url"])

    def request(self, request: Request) -> Request:
        return super().request(request if self.is_asker else replace(request, body=copied_body(request.body)))

    def event(self, event: Event) -> Event:
        if not self.is_asker:
            event = copied_event(self._run.turn.protocol, event, keeps_suggestions=False)
        text = self.text(event.text)
        if event.kind == EventKind.REFUSED and not self.sees_address:
            text = without_address(text, self._run.request["url"])
        return event._replace(text=text)
