"""The text of a reply, to be rewritten around the calls, code and media that stay."""

from collections.abc import Sequence
from itertools import groupby

from playground.gemini.generate.history import parts_of
from playground.gemini.generate.parts import answer_text, is_answer
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import read_reply
from playground.gemini.seam import Message
from playground.rendering import displayable
from playground.runs.call_cards import waiting_calls
from playground.runs.models import Run

# An upstream takes the steps of its own tools back only with their signatures.
_KEPT = ("functionCall", "inlineData", "fileData", "executableCode", "codeExecutionResult")


class ReplyText:
    """The answer that the history would hold, with no thoughts and no signatures."""

    def __init__(self, run: Run) -> None:
        turn = run.turn
        self.calls = waiting_calls(run, read_reply(turn.protocol, turn.content))
        message = Message("model", turn.content, False, turn.protocol, frozenset(range(len(self.calls))))
        parts = filter(None, map(bare_part, filter(is_answer, parts_of(message))))
        self._pieces: list[str | JsonObject] = []
        for is_text, group in groupby(parts, key=lambda part: "text" in part):
            stretch = list(group)
            self._pieces += [displayable("".join(part["text"] for part in stretch))] if is_text else stretch
        if not self.passages:
            self._pieces.insert(0, "")

    @property
    def passages(self) -> list[str]:
        """Each stretch of text between other parts. There is at least one."""
        return [piece for piece in self._pieces if isinstance(piece, str)]

    @property
    def has_other_parts(self) -> bool:
        return len(self._pieces) > len(self.passages)

    def parts_with(self, passages: Sequence[str]) -> list[JsonObject]:
        typed = iter(passages)
        parts = [{"text": next(typed)} if isinstance(piece, str) else piece for piece in self._pieces]
        return [part for part in parts if part != {"text": ""}]


def bare_part(part: JsonObject) -> JsonObject:
    kept = {name: part[name] for name in _KEPT if name in part}
    return kept or ({"text": text} if (text := answer_text(part)) else {})
