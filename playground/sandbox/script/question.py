"""A request, reduced to what shapes the reply."""

from dataclasses import dataclass, field
from typing import Any, Literal

from playground.sandbox.catalog import Model
from playground.sandbox.script.directive import Directive

Format = Literal["markdown", "json", "enum"]


@dataclass(frozen=True)
class Attachment:
    mime_type: str
    data: bytes = b""
    uri: str | None = None
    # The size of an uploaded file, whose bytes are not kept.
    size: int | None = None
    # low, medium, high or ultra_high.
    resolution: str = ""
    # A video's clip in seconds, and its frames a second.
    start: float | None = None
    end: float | None = None
    fps: float | None = None


@dataclass(frozen=True)
class Function:
    name: str
    parameters: Any


@dataclass(frozen=True)
class Result:
    name: str
    value: Any
    attachments: list[Attachment] = field(default_factory=list)
    failed: bool = False


@dataclass(frozen=True)
class McpServer:
    name: str
    allowed_tools: tuple[str, ...] = ()
    # Header values are secrets, so they never get this far.
    header_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Computer:
    # browser, mobile or desktop.
    environment: str = "browser"
    excluded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tools:
    """The built-in tools that a request turns on."""

    web_search: bool = False
    image_search: bool = False
    url_context: bool = False
    code: bool = False
    maps: bool = False
    # Latitude and longitude.
    location: tuple[float, float] | None = None
    file_stores: tuple[str, ...] = ()
    top_k: int | None = None
    mcp_servers: tuple[McpServer, ...] = ()
    # The retrieval tool's data stores, or else its types.
    retrieval: tuple[str, ...] = ()
    computer: Computer | None = None


@dataclass(frozen=True)
class Voice:
    # Empty for the default voice.
    name: str
    speaker: str = ""


@dataclass(frozen=True)
class Output:
    """The media that a request asks for. Empty values leave the choice to the model."""

    # Any of text, image, audio, video and document.
    modalities: tuple[str, ...] = ()
    aspect_ratio: str = ""
    image_size: str = ""
    voices: tuple[Voice, ...] = ()


@dataclass(frozen=True)
class Question:
    model: Model
    # The start of the latest prompt, without its directive.
    text: str
    directive: Directive
    seed: int
    turn: int
    instructed: bool
    attachments: list[Attachment]
    format: Format
    schema: Any
    functions: list[Function]
    must_call: bool
    results: list[Result]
    thinking_level: str | None
    thinking_budget: int | None
    show_thoughts: bool
    stop_sequences: list[str]
    max_tokens: int | None
    tools: Tools = Tools()
    output: Output = Output()
    streamed: bool = True
    # The names of the functions called since the latest prompt, one list for each round.
    rounds: list[list[str]] = field(default_factory=list)
    # The latest image anywhere in the conversation, which an image model edits.
    last_image: bytes = b""
