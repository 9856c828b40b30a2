"""A stored Interactions turn, in the form that GenerateContent takes."""

from collections.abc import Iterator

from playground.gemini.interactions.contents import (
    MEDIA_TYPES,
    arguments_of,
    is_present,
    items_of,
    listed,
    mime_type_of,
    result_text,
    type_of,
)
from playground.gemini.json_types import JsonObject, as_text, without_unset
from playground.gemini.media import referenced_id
from playground.gemini.prompts import inline_part, linked_part


def answer_as_parts(content: JsonObject) -> list[JsonObject]:
    """The answer without its signatures, thoughts, and the steps of tools that only the upstream can read."""
    return [part for step in listed(content.get("steps")) for part in _parts(step)]


def _parts(step: JsonObject) -> Iterator[JsonObject]:
    arguments, _ = arguments_of(step)
    match step.get("type"):
        case "model_output":
            yield from filter(None, map(_part, items_of(step)))
        case "function_call":
            call = {"name": as_text(step.get("name")), "args": arguments}
            yield {"functionCall": without_unset({"id": as_text(step.get("id"))}) | call}
        case "code_execution_call":
            language = as_text(arguments.get("language")).upper() or "PYTHON"
            yield {"executableCode": {"language": language, "code": as_text(arguments.get("code"))}}
        case "code_execution_result":
            outcome = "OUTCOME_FAILED" if step.get("is_error") else "OUTCOME_OK"
            yield {"codeExecutionResult": {"outcome": outcome, "output": result_text(step)}}


def _part(item: JsonObject) -> JsonObject | None:
    if type_of(item) == "text" and as_text(item.get("text")):
        return {"text": item["text"]}
    if item.get("type") not in MEDIA_TYPES or not is_present(item):
        return None
    if attachment_id := referenced_id(item):
        return inline_part(attachment_id, mime_type_of(item))
    return linked_part(item["uri"], as_text(item.get("mime_type")))
