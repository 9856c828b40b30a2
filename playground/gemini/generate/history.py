"""Earlier turns, of either protocol, as the `contents` of a request."""

from collections.abc import Sequence
from itertools import count

from playground.gemini.generate.parts import is_answer
from playground.gemini.json_types import JsonObject, as_object, as_objects
from playground.gemini.seam import Message

# Google refuses a call that has no signature, but takes this in its place.
PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator"


def contents_of(history: Sequence[Message]) -> list[JsonObject]:
    turns = ((message.role, _sendable_parts(message)) for message in history)
    return [{"role": role, "parts": parts} for role, parts in turns if parts]


def parts_of(message: Message) -> list[JsonObject]:
    """A turn of either protocol as parts, without the calls that got no result. Empty if no answer is left."""
    if message.role != "model":
        return as_objects(message.content["parts"])
    return _answered(_all_parts(message), message.answered_calls)


def _all_parts(message: Message) -> list[JsonObject]:
    """The parts of the first candidate that answered, exactly as they came."""
    if message.protocol != "generate":
        # Each adapter reads the other's turns, so one of them has to import late.
        from playground.gemini.interactions.as_parts import answer_as_parts

        return answer_as_parts(message.content)
    for candidate in as_objects(message.content.get("candidates")):
        parts = as_objects(as_object(candidate.get("content")).get("parts"))
        if any(map(is_answer, parts)):
            return parts
    return []


def _answered(parts: list[JsonObject], answered_calls: frozenset[int]) -> list[JsonObject]:
    positions = count()
    kept = [part for part in parts if "functionCall" not in part or next(positions) in answered_calls]
    if not any(map(is_answer, kept)):
        return []
    # Of parallel calls only the first is signed, and that may be the one that went.
    was_signed = any("functionCall" in part and part.get("thoughtSignature") for part in parts)
    return _with_placeholder(kept) if was_signed and 0 not in answered_calls else kept


def _sendable_parts(message: Message) -> list[JsonObject]:
    parts = parts_of(message)
    if message.role != "model":
        return _in_call_order(parts, message.content.get("answers", []))
    if message.keeps_signatures and message.protocol == "generate":
        return parts
    unsigned = [{name: value for name, value in part.items() if name != "thoughtSignature"} for part in parts]
    return _with_placeholder([part for part in unsigned if is_answer(part) or part.get("text")])


def _in_call_order(parts: list[JsonObject], answers: list[int]) -> list[JsonObject]:
    """Where calls have no ids, order alone tells which result is whose."""
    results = sorted(zip(answers, parts, strict=False), key=lambda answer: answer[0])
    return [part for _, part in results] + parts[len(answers) :]


def _with_placeholder(parts: list[JsonObject]) -> list[JsonObject]:
    first_call = next((part for part in parts if "functionCall" in part), None)
    if first_call is None or first_call.get("thoughtSignature"):
        return parts
    return [part | {"thoughtSignature": PLACEHOLDER_SIGNATURE} if part is first_call else part for part in parts]
