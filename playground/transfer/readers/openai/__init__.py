"""OpenAI-style messages: a Chat Completions or Responses request, or its bare list."""

import re
from typing import Any

from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.transfer.document import Document
from playground.transfer.readers.openai.messages import add_messages
from playground.transfer.readers.openai.options import settings_of

# The Interactions API has `input` too, but none of these.
_RESPONSES_FIELDS = {"instructions", "max_output_tokens", "temperature", "top_p", "reasoning", "text", "tool_choice"}
_RESPONSES_TYPES = ("message", "input_text", "input_image", "input_file", "output_text", "function_call_output")
_OPENAI_MODEL = re.compile(r"gpt-|chatgpt|o\d")


def recognises(value: Any, url: str = "") -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_message, value))
    body = as_object(value)
    if "messages" in body:
        return True
    if "input" not in body or "/interactions" in url:
        return False
    items = as_objects(body["input"])
    parts = [part for item in items for part in as_objects(item.get("content"))]
    return bool(
        "/responses" in url
        or body.keys() & _RESPONSES_FIELDS
        or _OPENAI_MODEL.match(as_text(body.get("model")))
        or any(each.get("type") in _RESPONSES_TYPES for each in items + parts)
        or any(item.get("role") in ("assistant", "system", "developer") for item in items)
    )


def read(value: Any) -> list[Document]:
    body: JsonObject = {"messages": value} if isinstance(value, list) else value
    messages = body.get("messages", body.get("input"))
    document = Document()
    instructions = add_messages(document, [{"role": "user", "content": messages}] if as_text(messages) else messages)
    stated = [as_text(body.get("instructions")), as_text(body.get("system")), *instructions]
    document.settings = settings_of(document, body, "\n\n".join(filter(None, stated)))
    return [document]


def _is_message(value: Any) -> bool:
    item = as_object(value)
    return ("role" in item and "parts" not in item) or item.get("type") in (
        "function_call",
        "function_call_output",
        "reasoning",
    )
