"""A reply as it is shown, whichever protocol brought it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from playground.gemini.errors import Failure
from playground.gemini.grounding import Grounding
from playground.gemini.json_types import JsonObject


class Status(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    NEEDS_ACTION = "needs-action"
    TRUNCATED = "truncated"
    BLOCKED = "blocked"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"
    FAILED = "failed"


@dataclass
class Text:
    is_thought: bool
    pieces: list[str] = field(default_factory=list)
    """Only ever grows, so a reader that remembers its length knows what is new."""

    @property
    def text(self) -> str:
        return "".join(self.pieces)


@dataclass(frozen=True)
class Media:
    attachment_id: str
    """Empty if the upstream delivered a URI instead of bytes."""
    mime_type: str
    uri: str = ""
    is_thought: bool = False


@dataclass(frozen=True)
class Call:
    name: str
    arguments: JsonObject
    id: str = ""
    unreadable_arguments: str = ""
    """What the model wrote, if that was no JSON object."""


@dataclass(frozen=True)
class ToolCall:
    """A built-in tool at work on the upstream's side. There is nothing to answer."""

    tool: str
    """google_search, url_context, google_maps, file_search, mcp_server, retrieval, or another."""
    arguments: JsonObject
    name: str = ""
    server: str = ""


@dataclass(frozen=True)
class ToolResult:
    tool: str
    """As for ToolCall; `function` for a function's result that the upstream repeats."""
    result: Any
    is_error: bool = False
    name: str = ""
    server: str = ""


@dataclass(frozen=True)
class Code:
    language: str
    code: str


@dataclass(frozen=True)
class CodeOutput:
    output: str
    succeeded: bool


@dataclass(frozen=True)
class Unknown:
    name: str
    value: Any


Block = Text | Media | Call | ToolCall | ToolResult | Code | CodeOutput | Unknown


@dataclass(frozen=True)
class Rating:
    category: str
    probability: str
    blocked: bool


@dataclass
class Candidate:
    index: int
    blocks: list[Block] = field(default_factory=list)
    status: Status | None = None
    """What the finish reason means; None until there is one."""
    finish_reason: str = ""
    finish_message: str = ""
    ratings: list[Rating] = field(default_factory=list)
    grounding: Grounding = field(default_factory=Grounding)
    """Filled in by `Fold.conclude`."""

    @property
    def calls(self) -> list[Call]:
        return [block for block in self.blocks if isinstance(block, Call)]

    def text(self, is_thought: bool = False) -> str:
        return "".join(b.text for b in self.blocks if isinstance(b, Text) and b.is_thought == is_thought)

    @property
    def has_answer(self) -> bool:
        return any(not (isinstance(block, Text | Media) and block.is_thought) for block in self.blocks)


@dataclass
class Reply:
    candidates: dict[int, Candidate] = field(default_factory=dict)
    block_reason: str = ""
    block_message: str = ""
    prompt_ratings: list[Rating] = field(default_factory=list)
    model_version: str = ""
    failure: Failure | None = None
    """Why the upstream says that it failed, where it says so as part of an answer."""
    revision: int = 0
    """Blocks are only added and texts only grow, except when this number goes up."""

    def in_order(self) -> list[Candidate]:
        return [self.candidates[index] for index in sorted(self.candidates)]

    @property
    def size(self) -> int:
        """A number that grows with every piece of output."""
        blocks = (block for candidate in self.candidates.values() for block in candidate.blocks)
        return sum(len(block.pieces) if isinstance(block, Text) else 1 for block in blocks)

    @property
    def leading(self) -> Candidate | None:
        """The candidate that the conversation goes on from: the first with an answer."""
        candidates = self.in_order()
        return next((c for c in candidates if c.has_answer), candidates[0] if candidates else None)
