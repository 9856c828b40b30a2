"""What a built-in tool did and found."""

from dataclasses import dataclass, field
from typing import Any, Literal

ToolKind = Literal["search", "url_context", "code", "maps", "file_search", "mcp", "retrieval"]
UrlStatus = Literal["success", "error", "paywall", "unsafe"]


@dataclass(frozen=True)
class Review:
    id: str
    title: str
    uri: str
    text: str


@dataclass(frozen=True)
class Source:
    kind: Literal["web", "image", "place", "file"]
    title: str
    uri: str
    excerpt: str = ""
    image_uri: str = ""
    place_id: str = ""
    reviews: tuple[Review, ...] = ()
    store: str = ""
    page: int | None = None
    metadata: dict[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolUse:
    """One call of a tool that runs upstream, together with its result."""

    kind: ToolKind
    sources: tuple[Source, ...] = ()
    # Search, Maps, file search and retrieval.
    queries: tuple[str, ...] = ()
    image_queries: tuple[str, ...] = ()
    suggestions: str = ""
    # URL context.
    urls: dict[str, UrlStatus] = field(default_factory=dict)
    # Code execution. `output` and `failed` serve MCP too.
    code: str = ""
    output: str = ""
    failed: bool = False
    # MCP.
    server: str = ""
    name: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """A sentence of the answer, and the sources that it rests on."""

    text: str
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class Citation:
    """A claim's place in the joined answer text, in UTF-8 bytes. The end is exclusive."""

    start: int
    end: int
    text: str
    sources: tuple[Source, ...]
