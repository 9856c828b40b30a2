"""The `[sandbox: …]` directive by which a prompt asks for a slow, long, cut or failing reply."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from playground.sandbox.errors import STATUSES, Refusal
from playground.sandbox.script.filler import SHAPES

MAX_CHARACTERS = 4_000_000
MAX_CHUNKS = 100_000
MAX_DIRECTIVE_LENGTH = 500
OPENING = re.compile(r"\[sandbox ?[:：]", re.IGNORECASE)

AUDIO = ("wav", "l16", "alaw", "mulaw")
BLOCK_REASONS = ("SAFETY", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT", "IMAGE_SAFETY")
FINISH_REASONS = (
    *BLOCK_REASONS,
    *("STOP", "MAX_TOKENS", "RECITATION", "LANGUAGE", "SPII", "ESCALATION", "PUP_LIMITED_DISABLED"),
    *("IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "IMAGE_OTHER", "NO_IMAGE", "MALFORMED_RESPONSE"),
    *("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "MISSING_THOUGHT_SIGNATURE"),
)


@dataclass(frozen=True)
class Directive:
    delay: float | None = None
    rate: float | None = None
    stall: float = 0
    chunks: int | None = None
    size: int | None = None
    shape: str | None = None
    seed: int | None = None
    cut: int | None = None
    error: int | None = None
    error_after: int | None = None
    times: int | None = None
    retry: float | None = None
    daily: bool = False
    finish: str | None = None
    block: str | None = None
    exchanges: int = 1
    invalid: bool = False
    stamp: bool = False
    sequential: bool = False
    loop: bool = False
    media: str | None = None
    hz: int | None = None
    channels: int | None = None

    @property
    def scripted(self) -> bool:
        """Whether the reply is filler of an exact length."""
        return any((self.chunks, self.size, self.shape))

    @property
    def chunk_count(self) -> int:
        return self.chunks or 400

    @property
    def chunk_size(self) -> int:
        return self.size or 20


def _number(kind: Callable[[str], float], low: int, high: int) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        raise ValueError(f"a {'whole ' if kind is int else ''}number from {low} to {high}")

    return read


def _choice(options: Iterable[object]) -> Callable[[str], object]:
    by_name = {str(option).lower(): option for option in options}

    def read(text: str) -> object:
        if text not in by_name:
            raise ValueError("one of " + ", ".join(map(str, by_name.values())))
        return by_name[text]

    return read


def _flag(text: str) -> bool:
    if text:
        raise ValueError("written alone, with no value")
    return True


OPTIONS: dict[str, Callable[[str], Any]] = {
    "delay": _number(float, 0, 600),
    "rate": _number(float, 0, 10_000),
    "stall": _number(float, 0, 600),
    "chunks": _number(int, 1, MAX_CHUNKS),
    "size": _number(int, 1, 1_000_000),
    "shape": _choice(SHAPES),
    "seed": _number(int, 0, 2**31 - 1),
    "cut": _number(int, 0, MAX_CHUNKS),
    "error": _choice(STATUSES),
    "error_after": _number(int, 0, MAX_CHUNKS),
    "times": _number(int, 1, 100),
    "retry": _number(float, 0, 86_400),
    "daily": _flag,
    "finish": _choice(FINISH_REASONS),
    "block": _choice(BLOCK_REASONS),
    "continue": _number(int, 1, 100),
    "invalid": _flag,
    "stamp": _flag,
    "sequential": _flag,
    "loop": _flag,
    "media": _choice(("image", "video", "document", *AUDIO)),
    "hz": _number(int, 8_000, 48_000),
    "channels": _number(int, 1, 2),
}


def bad_directive(problem: str) -> Refusal:
    return Refusal(f"Bad sandbox directive: {problem}.")


def split_directive(text: str) -> tuple[str, Directive]:
    """Return the text without its directive, and the directive."""
    opening = OPENING.search(text)
    if not opening:
        return text, Directive()
    end = text.find("]", opening.end(), opening.end() + MAX_DIRECTIVE_LENGTH)
    if end < 0:
        raise bad_directive(f"it needs a closing ] within {MAX_DIRECTIVE_LENGTH} characters")
    if OPENING.search(text, end):
        raise bad_directive("put all the options in one directive")
    values = {}
    words = re.sub(r"\s*=\s*", "=", text[opening.end() : end].lower()).split()
    for name, _, value in (word.rstrip(",").partition("=") for word in words):
        if name not in OPTIONS:
            raise bad_directive(f'"{name}" is not an option. The options are {", ".join(OPTIONS)}')
        try:
            values["exchanges" if name == "continue" else name] = OPTIONS[name](value)
        except ValueError as error:
            raise bad_directive(f"{name} must be {error}") from None
    directive = Directive(**values)
    _check_together(directive)
    return text[: opening.start()] + text[end + 1 :], directive


def _check_together(directive: Directive) -> None:
    fails = directive.error is not None or directive.error_after is not None
    if directive.chunk_count * directive.chunk_size > MAX_CHARACTERS:
        raise bad_directive(f"chunks times size must be at most {MAX_CHARACTERS}")
    if directive.rate and directive.rate < 0.01:
        raise bad_directive("rate must be 0 or at least 0.01")
    if directive.stamp and directive.seed is None:
        raise bad_directive("stamp needs a seed to file the times under")
    if directive.daily and directive.error != 429:
        raise bad_directive("daily needs error=429")
    if directive.retry is not None and not fails:
        raise bad_directive("retry needs error or error_after")
    if directive.times and not fails and directive.cut is None:
        raise bad_directive("times needs error, error_after or cut")
    if (directive.hz or directive.channels) and directive.media not in AUDIO:
        raise bad_directive(f"hz and channels need media to be one of {', '.join(AUDIO)}")
    if directive.media and directive.scripted:
        raise bad_directive("choose between media and filler")
    if fails and directive.cut is not None:
        raise bad_directive("choose between cut and an error")
