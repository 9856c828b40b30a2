"""Earlier turns, of either protocol, as the steps of a request's `input`."""

import json
from collections.abc import Iterator, Sequence
from itertools import count

from playground.gemini.fences import fenced
from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE, parts_of
from playground.gemini.interactions.contents import UNKNOWN_DELTA, arguments_of, items_field, items_of, listed
from playground.gemini.interactions.files import file_content
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.gemini.seam import Message

PROTOCOL = "interactions"


def steps_by_turn(history: Sequence[Message], resolution: str) -> list[list[JsonObject]]:
    """`resolution` is for the user's files that state none of their own."""
    turns: list[list[JsonObject]] = []
    call_ids: dict[int, str] = {}
    for number, message in enumerate(history):
        if message.role != "model":
            turns.append(_user_steps(message, call_ids, resolution))
            continue
        is_own = message.protocol == PROTOCOL and message.keeps_signatures
        steps = list(_own_steps(message) if is_own else _converted_steps(parts_of(message)))
        calls = (step for step in steps if step.get("type") == "function_call")
        call_ids = {}
        for position, call in zip(sorted(message.answered_calls), calls, strict=False):
            call_ids[position] = call["id"] = as_text(call.get("id")) or f"call_{number}_{position}"
        turns.append(steps if any(step.get("type") != "thought" for step in steps) else [])
    return turns


def _own_steps(message: Message) -> Iterator[JsonObject]:
    positions = count()
    for step in listed(message.content.get("steps")):
        name = items_field(step)
        items = [item for item in items_of(step) if item.get("type") != UNKNOWN_DELTA]
        sendable = {key: value for key, value in step.items() if key != name} | without_unset({name: items})
        match step.get("type"):
            case "function_call":
                if next(positions) in message.answered_calls:
                    yield sendable | {"arguments": arguments_of(step)[0]}
            case "model_output" | "thought" if not (items or step.get("signature")):
                pass
            # The upstream only repeated it, and the user's own turn has it already.
            case "function_result":
                pass
            case _:
                yield sendable


def _converted_steps(parts: list[JsonObject]) -> list[JsonObject]:
    steps: list[JsonObject] = []
    for part in parts:
        if "functionCall" in part:
            call = as_object(part["functionCall"])
            fields = {"id": call.get("id"), "name": as_text(call.get("name")), "arguments": as_object(call.get("args"))}
            steps.append({"type": "function_call", **fields, "signature": PLACEHOLDER_SIGNATURE})
        elif not part.get("thought") and (content := _content(part)):
            if not steps or steps[-1]["type"] != "model_output":
                steps.append({"type": "model_output", "content": []})
            steps[-1]["content"].append(content)
    return steps


def _user_steps(message: Message, call_ids: dict[int, str], resolution: str) -> list[JsonObject]:
    parts = parts_of(message)
    responses = [part["functionResponse"] for part in parts if "functionResponse" in part]
    positions = message.content.get("answers", [])
    steps = [_result(each, call_ids.get(at, "")) for at, each in zip(positions, responses, strict=False)]
    contents = [content for part in parts if (content := _content(part, resolution))]
    return [*steps, {"type": "user_input", "content": contents}] if contents else steps


def _result(response: JsonObject, call_id: str) -> JsonObject:
    result = response["response"]
    images = [image for part in as_objects(response.get("parts")) if (image := file_content(part))]
    return without_unset(
        {
            "type": "function_result",
            "call_id": call_id or response.get("id"),
            "name": response.get("name"),
            "result": [_text(json.dumps(result, ensure_ascii=False)), *images] if images else result,
            "is_error": result.keys() == {"error"} or None,
        }
    )


def _content(part: JsonObject, resolution: str = "") -> JsonObject | None:
    """Code goes as text, since a step for it would need a signature that only its own upstream can give."""
    if text := as_text(part.get("text")):
        return _text(text)
    if code := as_object(part.get("executableCode")):
        return _fenced(as_text(code.get("language")).lower(), as_text(code.get("code")))
    if outcome := as_object(part.get("codeExecutionResult")):
        return _fenced("output", as_text(outcome.get("output")))
    return file_content(part, resolution)


def _fenced(label: str, text: str) -> JsonObject:
    return _text(f"\n{fenced(text, label)}\n")


def _text(text: str) -> JsonObject:
    return {"type": "text", "text": text}
