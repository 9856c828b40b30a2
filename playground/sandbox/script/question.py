"""A request, reduced to what shapes the reply."""

from dataclasses import dataclass
from typing import Any, Literal

from playground.sandbox.catalog import Model
from playground.sandbox.script.directive import Directive

Format = Literal["markdown", "json", "enum"]


@dataclass(frozen=True)
class Attachment:
    mime_type: str
    data: bytes = b""
    uri: str | None = None


@dataclass(frozen=True)
class Function:
    name: str
    parameters: Any


@dataclass(frozen=True)
class Result:
    name: str
    value: Any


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
