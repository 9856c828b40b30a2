"""A reply as a row of pieces, each with its cost in tokens, and the cuts that limits make in it."""

from typing import Any, Literal, NamedTuple

from playground.sandbox.script.findings import Citation, Claim, ToolUse

DIVISIBLE = ("thought", "text")


class Media(NamedTuple):
    """A whole file, or one chunk of headerless audio (`audio/l16`, `audio/alaw` or `audio/mulaw`)."""

    kind: Literal["image", "audio", "video", "document"]
    mime_type: str
    data: bytes
    rate: int = 0
    channels: int = 0


class Piece(NamedTuple):
    """One chunk. A thought with no text is hidden thinking; a call's text is the function's name."""

    kind: Literal["thought", "text", "call", "tool", "media"]
    text: str
    tokens: int
    arguments: Any = None
    tool: ToolUse | None = None
    media: Media | None = None
    # Set on the text piece with which a cited sentence ends.
    claim: Claim | None = None


def count_tokens(text: str) -> int:
    """A token is four bytes, which is near the truth for English and for Chinese."""
    return (_byte_length(text) + 3) // 4


def total_tokens(pieces: list[Piece]) -> int:
    return sum(piece.tokens for piece in pieces)


def text_pieces(text: str, size: int) -> list[Piece]:
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    return [Piece("text", chunk, count_tokens(chunk)) for chunk in chunks]


def between(pieces: list[Piece], start: int, end: int) -> list[Piece]:
    """The part of a reply from one token to another. Neighbouring spans join up exactly."""
    kept = []
    position = 0
    for piece in pieces:
        low, high = max(start - position, 0), min(end - position, piece.tokens)
        position += piece.tokens
        if low >= high:
            continue
        if high - low == piece.tokens:
            kept.append(piece)
        elif piece.kind in DIVISIBLE:
            length = len(piece.text)
            text = piece.text[length * low // piece.tokens : length * high // piece.tokens]
            kept.append(Piece(piece.kind, text, high - low))
        elif high == piece.tokens:
            # A call, a tool's work or a file arrives whole, so it belongs to the span in which it ends.
            kept.append(piece)
    return kept


def citations_in(pieces: list[Piece]) -> list[Citation]:
    """The claims that these pieces hold in full, placed in the pieces' joined text."""
    citations = []
    end = 0
    for piece in pieces:
        if piece.kind == "text":
            end += _byte_length(piece.text)
        if (claim := piece.claim) and (start := end - _byte_length(claim.text)) >= 0:
            citations.append(Citation(start, end, claim.text, claim.sources))
    return citations


def _byte_length(text: str) -> int:
    return len(text.encode(errors="replace"))
