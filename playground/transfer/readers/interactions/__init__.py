"""The body of a request that creates an interaction."""

from typing import Any

from django.utils.translation import gettext as _

from playground.gemini.facts import DEFAULT_MODEL, normalise_model_id
from playground.gemini.interactions.history import PROTOCOL
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.gemini.settings import Settings
from playground.transfer.document import Document
from playground.transfer.readers.bodies.fitting import fit_settings, takes_model
from playground.transfer.readers.bodies.private import without_private
from playground.transfer.readers.bodies.spelling import respelled, snake_case
from playground.transfer.readers.interactions.settings import offers
from playground.transfer.readers.interactions.steps import add_turns

_LISTS = {"input", "content", "summary", "tools", "safety_settings", "stop_sequences", "response_modalities"}


def recognises(value: object) -> bool:
    """OpenAI's Responses API has `input` too, so ask its reader first."""
    return "input" in as_object(value)


def read(value: Any, url: str = "") -> list[Document]:
    body: JsonObject = respelled(as_object(value), snake_case, _LISTS)
    document = Document()
    add_turns(document, body.pop("input", []))
    model = normalise_model_id(as_text(body.pop("model", "")))
    if "$" in model or not takes_model(model):
        model = DEFAULT_MODEL
        if "agent" not in body:
            document.note(_("The request names no model, so %(model)s is chosen.") % {"model": model})
    document.settings = Settings(model=model, protocol=PROTOCOL, stream=body.pop("stream", None) is True)
    body = without_private(body, document)
    if len(formats := as_objects(body.get("response_format"))) == 1:
        body["response_format"] = formats[0]
    fit_settings(document, body, offers(body))
    return [document]
