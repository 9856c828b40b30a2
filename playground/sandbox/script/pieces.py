"""A reply as a row of pieces, each with its cost in tokens, and the cuts that limits make in it."""

from typing import Any, Literal, NamedTuple


class Piece(NamedTuple):
    """One chunk. A thought with no text is hidden thinking; a call's text is the function's name."""

    kind: Literal["thought", "text", "call"]
    text: str
    tokens: int
    arguments: Any = None


def count_tokens(text: str) -> int:
    """A token is four bytes, which is near the truth for English and for Chinese."""
    return (len(text.encode(errors="replace")) + 3) // 4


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
        elif piece.kind != "call":
            length = len(piece.text)
            text = piece.text[length * low // piece.tokens : length * high // piece.tokens]
            kept.append(Piece(piece.kind, text, high - low))
        elif high == piece.tokens:
            # Arguments arrive whole, so a call belongs to the span in which it ends.
            kept.append(piece)
    return kept
