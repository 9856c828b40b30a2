"""A lane as a version would hold it, before anything is stored."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from playground.branching.reply_text import bare_part
from playground.files.models import Attachment
from playground.gemini.generate.history import parts_of
from playground.gemini.generate.parts import is_answer
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.variables import filled_content, names_in, texts_of
from playground.runs.branches import files_of, history_up_to
from playground.runs.copies import FILE_REFERENCE, copied_settings
from playground.runs.jobs import Prompt
from playground.runs.models import Turn


@dataclass(frozen=True)
class Snapshot:
    settings: JsonObject
    turns: Sequence[JsonObject]
    files: Sequence[Attachment]
    """At least those that the turns name."""


def snapshot_of(settings: Settings, tip: Turn | None, unsent: Prompt, with_examples: bool) -> Snapshot:
    """The final turn is the unsent prompt, or else the last one of the branch."""
    final, files = unsent.content(), unsent.files
    if not final["parts"] and (last := _last_prompt(tip)):
        final, files, tip = last.content, list(files_of([last.pk])[last.pk].values()), last.parent
    history, earlier_files = history_up_to(tip if with_examples else None, None, "")
    turns = [_naming_files(turn, earlier_files) for turn in _examples(history)]
    if final["parts"]:
        turns.append(_naming_files({"role": "user", "parts": final["parts"]}, files))
    shared = copied_settings(replace(settings, without_signatures=None).to_json())
    return Snapshot(shared, turns, [*earlier_files, *files])


def _last_prompt(turn: Turn | None) -> Turn | None:
    while turn and (turn.role != "user" or "answers" in turn.content):
        turn = turn.parent
    return turn


def _exchanges(history: Sequence[Message]) -> Iterator[list[Message]]:
    """Each is a prompt with the replies and function results that follow it."""
    exchange: list[Message] = []
    for message in history:
        if exchange and message.role == "user" and "answers" not in message.content:
            yield exchange
            exchange = []
        exchange.append(message)
    if exchange:
        yield exchange


def _examples(history: Sequence[Message]) -> list[JsonObject]:
    turns: list[JsonObject] = []
    # In the workbench, templates take the values of the next reply that is not one. A literal reply has none.
    may_be_template = True
    for exchange in reversed(list(_exchanges(history))):
        example = _as_example(exchange, may_be_template)
        may_be_template = may_be_template and not any("is_literal" in turn for turn in example)
        turns[:0] = example
    return turns


def _as_example(exchange: list[Message], may_be_template: bool) -> list[JsonObject]:
    """Nothing, if it never got its answer."""
    turns = [_turn(message) for message in exchange]
    if turns[-1]["role"] == "user" or not all(turn["parts"] for turn in turns[1:]):
        return []
    if may_be_template and all(message.is_written for message in exchange if message.role != "user"):
        return turns
    # A model answered these very values, so other values would make the example wrong.
    turns = [filled_content(turn, message.values or {}) for turn, message in zip(turns, exchange, strict=True)]
    has_braces = any(names_in(text) for turn in turns for text in texts_of(turn))
    return [turn | {"is_literal": True} for turn in turns] if has_braces else turns


def _turn(message: Message) -> JsonObject:
    if message.role != "user":
        return {
            "role": "model",
            "parts": [bare for part in parts_of(message) if is_answer(part) and (bare := bare_part(part))],
        }
    turn = {"role": "user", "parts": message.content["parts"]}
    if answers := message.content.get("answers"):
        # The calls that got no result have gone, so the others have moved up.
        turn["answers"] = [sorted(answers).index(position) for position in answers]
    return turn


def _naming_files(turn: JsonObject, files: Sequence[Attachment]) -> JsonObject:
    by_uri = {file.uri: str(file.pk) for file in files if file.uri}
    ids: list[str | None] = []
    for part in turn["parts"]:
        is_link = "fileData" in part
        ids += [by_uri.get(part["fileData"].get("fileUri"))] if is_link else FILE_REFERENCE.findall(json.dumps(part))
    known = {str(file.pk) for file in files}
    held = [id for id in dict.fromkeys(ids) if id in known]
    return turn | {"files": held} if held else turn
