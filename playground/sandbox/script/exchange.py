"""How much of a reply one request gets, and why it ends there."""

from dataclasses import dataclass
from itertools import accumulate

from playground.sandbox.errors import Refusal
from playground.sandbox.script.pieces import Piece, between, total_tokens
from playground.sandbox.script.question import Question


@dataclass(frozen=True)
class Exchange:
    pieces: list[Piece]
    finish: str
    # Tokens spent on the whole reply when this exchange ends.
    end: int


def next_exchange(question: Question, reply: list[Piece], start: int, response_limit: int) -> Exchange:
    """The exchange that follows the first `start` tokens of the reply."""
    model, directive = question.model, question.directive
    total = total_tokens(reply)
    # Filler comes at the length that was asked for, even past the model's own limit.
    limit = question.max_tokens or (total if directive.scripted else model.output_limit)
    if question.max_tokens and start >= limit:
        raise Refusal("max_output_tokens must be greater than the number of tokens already generated.")
    ends = [(total, directive.finish or "STOP"), (limit, "MAX_TOKENS")]
    if model.continues:
        ends.append((start + response_limit, "CONTINUATION"))
    ends += [(end, "CONTINUATION") for end in _requested_breaks(reply, directive.exchanges) if end > start]
    end, finish = min(ends, key=lambda candidate: candidate[0])
    return Exchange(between(reply, start, end), finish, end)


def _requested_breaks(reply: list[Piece], exchanges: int) -> list[int]:
    positions = accumulate(piece.tokens for piece in reply)
    starts = [end - piece.tokens for piece, end in zip(reply, positions, strict=True) if piece.kind != "thought"]
    return [starts[len(starts) * number // exchanges] for number in range(1, exchanges) if starts]
