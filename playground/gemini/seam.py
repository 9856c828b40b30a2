"""What a protocol's adapter provides. Code above this package knows protocols through these types alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, Protocol

from playground.gemini.errors import Kind
from playground.gemini.extra import hide_headers
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply, Status
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage

Secrets = Mapping[str, Mapping[str, str]]
"""The headers of MCP servers, by the id that settings hold in their place, and the inbox's `uri`."""
INBOX_SECRET = "inbox"
NO_SECRETS: Secrets = MappingProxyType({})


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
    protocol: str = "generate"
    """The protocol of a model's content. Every adapter takes turns of every protocol."""
    answered_calls: frozenset[int] = frozenset()
    """Which of a model's function calls, by position among them, the next turn answers. The others are left out."""
    stored_id: str = ""
    """Set if this connection's upstream should still hold the conversation up to this turn, under this id."""
    is_written: bool = False
    """A model's turn that a person wrote. Like a prompt, it is a template."""
    values: Mapping[str, str] | None = None
    """The variables with which a template was answered. Without an answer yet, it takes those of the settings."""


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
    model: str = ""
    """The model or agent that is asked."""
    headers: Mapping[str, str] = field(default_factory=dict)
    is_streamed: bool = True
    """Whether the answer to this very request is a stream."""
    is_background: bool = False
    """The upstream answers with an id at once and works on alone."""
    replay: "Request | None" = None
    """For a request that builds on a stored turn: the same with the whole history, in case that turn is gone."""
    if_unknown: Kind = Kind.ADDRESS
    """What it means when the upstream does not know the path."""
    links: Mapping[str, str] = field(default_factory=dict)
    """The URIs that stand for attachments which were too large to go inline, by id."""

    def without_history(self) -> JsonObject:
        """The body as it may be stored and shown: with no secret in it."""
        return hide_headers({name: value for name, value in self.body.items() if name != self.history_field})


@dataclass(frozen=True)
class Stored:
    """Work that an upstream keeps under an id, and the paths that reach it."""

    id: str
    path: str
    """GET fetches it whole, and DELETE removes it."""
    cancel_path: str
    stream_path: str
    """GET streams it, from after the last event that the fold has seen."""
    headers: Mapping[str, str]
    is_pending: bool = False
    """As far as the fold has heard, the upstream is still working on it."""
    is_settled: bool = False
    """It has a status that is known to be final. Background work may have one that is neither."""


class Fold(Protocol):
    """Gathers what came back into one reply. It never changes what it is fed."""

    reply: Reply

    def start_exchange(self) -> None:
        """A further request of the same run is about to be answered."""

    def start_resume(self) -> None:
        """What follows is a stream of the stored work again. It may repeat what has come, under any numbering."""

    def feed(self, response: JsonObject) -> None:
        """Take an event or a whole response. A whole one is the truth about its exchange, whatever came before."""

    def conclude(self) -> None:
        """Nothing more will come: work out what needs the whole reply, such as citations. It may be called again."""

    def stored(self) -> Stored | None:
        """The current exchange at the upstream, if it is kept there."""

    def usages(self) -> list[Usage]:
        """What each exchange was billed for."""

    def status(self, streamed: bool) -> Status:
        """How the reply stands, given that the upstream closed it in good order."""

    def continuation(self, first: Request) -> Request | None:
        """The request for the rest of a long answer, if the upstream has more."""

    def content(self) -> JsonObject:
        """The reply as one response, unknown fields included. Feeding it to a new fold gives the same reply."""


class Adapter(Protocol):
    def build_request(
        self, settings: Settings, history: Sequence[Message], secrets: Secrets = NO_SECRETS
    ) -> Request: ...

    def unplaced(self, settings: Settings) -> list[str]:
        """The settings that are set but that this protocol has no place for: `top_k`, or `tools.retrieval`."""

    def new_fold(self) -> Fold: ...

    def stored(self, id: str) -> Stored | None:
        """How to reach what an earlier fold reported as stored."""

    def media_in(self, payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
        """Each object of a request or response whose `data` is inline media, with its MIME type.

        The type of raw audio includes `;rate=` and `;channels=` where they are stated.
        """

    def with_links(self, request: Request, uris: Mapping[str, str]) -> Request:
        """The request with these attachments, by id, given as Files API URIs instead of inline."""
