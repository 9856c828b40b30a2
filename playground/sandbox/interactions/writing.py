"""Writes the pieces of a reply as steps and their deltas."""

import base64
import json
import secrets
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from playground.sandbox.errors import Json
from playground.sandbox.generate.check_contents import SIGNATURE
from playground.sandbox.interactions.tool_steps import annotations, tool_payloads
from playground.sandbox.script.findings import ToolUse
from playground.sandbox.script.pieces import Media, Piece, citations_in
from playground.sandbox.seals import seal

ARGUMENT_CHARACTERS = 16
MAX_ARGUMENT_DELTAS = 40
STEP_KINDS = {"text": "output", "media": "output"}


class Step(NamedTuple):
    start: Json
    deltas: list[Json]


def write_steps(pieces: list[Piece]) -> Iterator[Step]:
    if pieces and pieces[0].kind != "thought" and any(piece.kind == "call" for piece in pieces):
        # A call needs a signature before it, even when the model did not think.
        yield _thought([])
    for kind, group in groupby(pieces, key=lambda piece: STEP_KINDS.get(piece.kind, piece.kind)):
        run = list(group)
        if kind == "thought":
            yield _thought(run)
        elif kind == "output":
            yield Step({"type": "model_output"}, list(_output_deltas(run)))
        else:
            for piece in run:
                yield from _tool(piece.tool) if piece.tool else [_call(piece)]


def _signature() -> str:
    return seal(secrets.token_bytes(48), SIGNATURE)


def _thought(pieces: list[Piece]) -> Step:
    summaries = [_media(piece.media) if piece.media else {"text": piece.text, "type": "text"} for piece in pieces]
    deltas = [{"content": summary, "type": "thought_summary"} for summary in summaries if summary.get("text") != ""]
    return Step({"type": "thought"}, [*deltas, {"signature": _signature(), "type": "thought_signature"}])


def _output_deltas(pieces: list[Piece]) -> Iterator[Json]:
    for _, group in groupby(pieces, key=lambda piece: piece.kind):
        run = list(group)
        for piece in run:
            yield _media(piece.media) if piece.media else {"text": piece.text, "type": "text"}
        if notes := [note for citation in citations_in(run) for note in annotations(citation)]:
            yield {"annotations": notes, "type": "text_annotation_delta"}


def _media(media: Media) -> Json:
    sound = {"sample_rate": media.rate, "channels": media.channels} if media.rate else {}
    return {"mime_type": media.mime_type, "data": base64.b64encode(media.data).decode(), **sound, "type": media.kind}


def _call(piece: Piece) -> Step:
    text = json.dumps(piece.arguments, ensure_ascii=False, separators=(",", ":"))
    size = max(ARGUMENT_CHARACTERS, len(text) // MAX_ARGUMENT_DELTAS)
    return Step(
        {"id": secrets.token_hex(4), "type": "function_call", "name": piece.text, "arguments": {}},
        [{"arguments": text[start : start + size], "type": "arguments_delta"} for start in range(0, len(text), size)],
    )


def _tool(use: ToolUse) -> list[Step]:
    name, call, result = tool_payloads(use)
    call_id = secrets.token_hex(4)
    return [
        Step({key: call_id, "signature": "", "type": kind}, [{"signature": _signature(), "type": kind, **payload}])
        for key, kind, payload in (("id", f"{name}_call", call), ("call_id", f"{name}_result", result))
    ]
