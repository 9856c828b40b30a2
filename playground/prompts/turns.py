"""A version's turns: each is {"role", "parts"}, with GenerateContent parts whichever protocol made them.

A turn may also have `files` (the ids of its attachments), `answers` (as function results have in a conversation)
and `is_literal` (its braces are a model's words or a variable's value, and are never filled).
"""

import json
from collections.abc import Mapping, Sequence

from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.runs.copies import with_file_ids
from playground.runs.written import reply_content


def messages_of(turns: Sequence[JsonObject]) -> list[Message]:
    return [_message(turn, after) for turn, after in zip(turns, [*turns[1:], {}], strict=False)]


def examples_and_final(turns: Sequence[JsonObject]) -> tuple[Sequence[JsonObject], JsonObject | None]:
    return (turns[:-1], turns[-1]) if turns and turns[-1]["role"] == "user" else (turns, None)


def with_new_file_ids(turns: Sequence[JsonObject], new_ids: Mapping[str, str]) -> list[JsonObject]:
    copies: list[JsonObject] = json.loads(with_file_ids(json.dumps(turns), new_ids))
    return [turn | {"files": [new_ids[id] for id in turn["files"]]} if "files" in turn else turn for turn in copies]


def _message(turn: JsonObject, after: JsonObject) -> Message:
    values: dict[str, str] | None = {} if turn.get("is_literal") else None
    if turn["role"] == "user":
        return Message("user", {name: turn[name] for name in ("parts", "answers") if name in turn}, values=values)
    answered = frozenset(after.get("answers", ()))
    return Message(
        "model", reply_content(turn["parts"]), False, answered_calls=answered, is_written=True, values=values
    )
