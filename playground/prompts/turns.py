"""A version's turns: each is {"role", "parts"}, with GenerateContent parts whichever protocol made them."""

from collections.abc import Sequence

from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.runs.written import reply_content


def messages_of(turns: Sequence[JsonObject]) -> list[Message]:
    """A turn of function results also has `answers`, as in a conversation."""
    return [
        Message("user", {name: value for name, value in turn.items() if name != "role"})
        if turn["role"] == "user"
        else Message("model", reply_content(turn["parts"]), False, answered_calls=frozenset(after.get("answers", ())))
        for turn, after in zip(turns, [*turns[1:], {}], strict=False)
    ]
