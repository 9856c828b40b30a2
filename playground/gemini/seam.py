"""What a protocol's adapter provides. Code above this package knows protocols through these types alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply, Status
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage


class UnsendableError(Exception):
    """The settings and history make no request that any upstream could accept."""

    def __init__(self, reason: Literal["history-in-extra", "two-schemas"]) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Message:
    """One turn of the history. A user's content is that of `prompts.py`; a model's is its fold's `content()`."""

    role: str
    content: JsonObject
    keeps_signatures: bool = True


@dataclass(frozen=True)
class Output:
    """The form that a request asks its answer to take."""

    kind: Literal["text", "json", "enum"] = "text"
    schema: JsonObject | None = None
    dialect: Literal["json", "openapi"] = "json"


@dataclass(frozen=True)
class Request:
    path: str
    body: JsonObject
    """Media is still a reference here; `media.encode_body` puts the bytes in."""
    history_field: str
    output: Output

    def without_history(self) -> JsonObject:
        return {name: value for name, value in self.body.items() if name != self.history_field}


class Fold(Protocol):
    """Gathers what came back into one reply. It never changes what it is fed."""

    reply: Reply

    def start_exchange(self) -> None:
        """A further request of the same run is about to be answered."""

    def feed(self, response: JsonObject) -> None: ...

    def usages(self) -> list[Usage]:
        """What each exchange was billed for."""

    def status(self, streamed: bool) -> Status:
        """How the reply stands, given that the upstream closed it in good order."""

    def continuation(self, first: Request) -> Request | None:
        """The request for the rest of a long answer, if the upstream has more."""

    def content(self) -> JsonObject:
        """The reply as one response, unknown fields included. Feeding it to a new fold gives the same reply."""


class Adapter(Protocol):
    def build_request(self, settings: Settings, history: Sequence[Message]) -> Request: ...

    def new_fold(self) -> Fold: ...

    def media_in(self, payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
        """Each object of a request or response whose `data` is inline media, with its MIME type."""
