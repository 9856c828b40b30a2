"""Prompts that Google AI Studio saves to Drive. The format has no specification, so every key is optional."""

from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.transfer.document import Document, UnreadableError
from playground.transfer.readers.leftovers import note_left_out, unknown_names
from playground.transfer.readers.studio.chunks import add_chunks
from playground.transfer.readers.studio.run_settings import settings_of
from playground.transfer.readers.studio.structured import add_examples

_KNOWN = {"runSettings", "systemInstruction", "chunkedPrompt", "dataPrompt", "testExamples"}


def recognises(value: Any) -> bool:
    return bool(_prompts_in(value))


def read(value: Any) -> list[Document]:
    return [_document_of(prompt) for prompt in _prompts_in(value)]


def _is_prompt(value: Any) -> bool:
    return isinstance(value, dict) and ("chunkedPrompt" in value or "dataPrompt" in value)


def _prompts_in(value: Any) -> list[JsonObject]:
    """A comparison is a list of whole prompts, under a key of any name."""
    if _is_prompt(value):
        return [value]
    outer = list(as_object(value).values())
    lists = [value, *outer, *(inner for each in outer for inner in as_object(each).values())]
    return [prompt for each in lists for prompt in as_objects(each) if _is_prompt(prompt)]


def _document_of(prompt: JsonObject) -> Document:
    document = Document()
    chunked = prompt.get("chunkedPrompt") or {}
    chunks = as_object(chunked).get("chunks") or []
    if not isinstance(chunked, dict) or not isinstance(chunks, list):
        raise UnreadableError(_("chunkedPrompt must be an object that holds a list of chunks."))
    document.settings = settings_of(
        document, prompt, shows_thoughts=any(c.get("isThought") for c in as_objects(chunks))
    )
    pending = as_objects(chunked.get("pendingInputs"))
    add_chunks(document, chunks, pending)
    document.prompt = "\n\n".join(filter(None, (as_text(each.get("text")) for each in pending)))
    if "dataPrompt" in prompt:
        add_examples(document, prompt)
    left = unknown_names(prompt, _KNOWN) + unknown_names(chunked, ("chunks", "pendingInputs"))
    note_left_out(document, left)
    return document
