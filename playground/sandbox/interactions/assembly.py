"""Joins step events into whole steps, for a unary answer and for the history of a chain."""

import base64
import json
from collections.abc import Iterable
from itertools import groupby

from playground.sandbox.errors import Json


def assemble(events: Iterable[Json]) -> list[Json]:
    steps = []
    for _, group in groupby(events, key=lambda event: event["index"]):
        start, *rest = group
        # A call is of no use until its arguments are whole.
        if start["step"]["type"] != "function_call" or (rest and rest[-1]["event_type"] == "step.stop"):
            steps.append(_step(start["step"], [event["delta"] for event in rest if "delta" in event]))
    return steps


def _step(start: Json, deltas: list[Json]) -> Json:
    step = dict(start)
    for kind, group in groupby(deltas, key=lambda delta: delta["type"]):
        run = list(group)
        match kind:
            case "text":
                step.setdefault("content", []).append({"type": "text", "text": "".join(d["text"] for d in run)})
            case "audio":
                data = base64.b64encode(b"".join(base64.b64decode(delta["data"]) for delta in run)).decode()
                step.setdefault("content", []).append(run[0] | {"data": data})
            case "image" | "video" | "document":
                step.setdefault("content", []).extend(run)
            case "text_annotation_delta":
                step["content"][-1]["annotations"] = [note for delta in run for note in delta["annotations"]]
            case "thought_summary":
                step["summary"] = [delta["content"] for delta in run]
            case "thought_signature":
                step["signature"] = run[-1]["signature"]
            case "arguments_delta":
                step["arguments"] = json.loads("".join(delta["arguments"] for delta in run))
            case _:
                step |= run[-1]
    return step
