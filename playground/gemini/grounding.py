"""What an answer rests on, whichever protocol reported it."""

from dataclasses import dataclass, field
from typing import Literal

from playground.gemini.json_types import JsonObject


@dataclass(frozen=True)
class Review:
    title: str = ""
    uri: str = ""
    text: str = ""


@dataclass
class Source:
    kind: Literal["web", "image", "file", "place", "recitation"]
    title: str = ""
    uri: str = ""
    excerpt: str = ""
    page: int | None = None
    metadata: JsonObject = field(default_factory=dict)
    """A file's custom metadata, or a recited text's licence."""
    reviews: list[Review] = field(default_factory=list)


@dataclass(frozen=True)
class Citation:
    block: int
    """The position of a Text among its candidate's blocks."""
    end: int
    """Where the cited words end in that block's text, counted in characters."""
    sources: tuple[int, ...]
    """Positions in `Grounding.sources`."""


@dataclass(frozen=True)
class FetchedUrl:
    url: str
    status: str
    """success, error, paywall or unsafe; or the upstream's own word, in lower case."""


@dataclass
class Grounding:
    sources: list[Source] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)
    fetched: list[FetchedUrl] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)
    """Google's Search Suggestions: HTML to be shown unaltered, and to the asker alone."""
