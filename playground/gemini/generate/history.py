from collections.abc import Sequence

from playground.gemini.generate.parts import is_answer
from playground.gemini.json_types import JsonObject, as_object, as_objects
from playground.gemini.seam import Message

# Google refuses a call that has no signature, but takes this in its place.
PLACEHOLDER_SIGNATURE = "skip_thought_signature_validator"


def contents_of(history: Sequence[Message]) -> list[JsonObject]:
    contents = []
    for message in history:
        parts = _answer_parts(message.content) if message.role == "model" else message.content["parts"]
        if not message.keeps_signatures:
            parts = _without_signatures(parts)
        if parts:
            contents.append({"role": message.role, "parts": parts})
    return contents


def _answer_parts(response: JsonObject) -> list[JsonObject]:
    """The parts of the first candidate that answered, exactly as they came."""
    for candidate in as_objects(response.get("candidates")):
        parts = as_objects(as_object(candidate.get("content")).get("parts"))
        if any(map(is_answer, parts)):
            return parts
    return []


def _without_signatures(parts: list[JsonObject]) -> list[JsonObject]:
    unsigned = [{name: value for name, value in part.items() if name != "thoughtSignature"} for part in parts]
    if first_call := next((part for part in unsigned if "functionCall" in part), None):
        first_call["thoughtSignature"] = PLACEHOLDER_SIGNATURE
    return [part for part in unsigned if is_answer(part) or part.get("text")]
