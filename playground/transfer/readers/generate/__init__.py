"""The body of a GenerateContent request."""

import re
from typing import Any
from urllib.parse import unquote

from django.utils.translation import gettext as _

from playground.gemini.declarations import camel_case
from playground.gemini.extra import field_of
from playground.gemini.facts import DEFAULT_MODEL, normalise_model_id
from playground.gemini.interactions.contents import listed
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.settings import Settings
from playground.transfer.document import Document
from playground.transfer.readers.bodies.fitting import fit_settings, takes_model
from playground.transfer.readers.bodies.private import without_private
from playground.transfer.readers.bodies.spelling import respelled
from playground.transfer.readers.generate.contents import add_turns
from playground.transfer.readers.generate.settings import offers, tidied

_LISTS = {"contents", "parts", "tools", "functionDeclarations", "safetySettings", "stopSequences", "mcpServers"}
_LISTS |= {"responseModalities", "allowedFunctionNames", "speakerVoiceConfigs", "fileSearchStoreNames"}
_MODEL_AND_METHOD = re.compile(r"models/([^:?#]++):(\w*+)")


def recognises(value: object) -> bool:
    return field_of(_as_body(value), "contents") is not None


def _as_body(value: object) -> JsonObject:
    """People also paste the `contents` alone, or one of them."""
    turns = listed(value)
    return {"contents": value} if turns and all("parts" in turn for turn in turns) else as_object(value)


def read(value: Any, url: str = "") -> list[Document]:
    body: JsonObject = respelled(_as_body(value), camel_case, _LISTS)
    document = Document()
    add_turns(document, body.pop("contents", []))
    address = _MODEL_AND_METHOD.search(unquote(url))
    stated = as_text(body.pop("model", ""))
    model = normalise_model_id(address[1] if address else stated)
    if "$" in model or not takes_model(model):
        model = DEFAULT_MODEL
        document.note(_("The request names no model, so %(model)s is chosen.") % {"model": model})
    document.settings = Settings(model=model, stream=not address or address[2] != "generateContent")
    body = tidied(without_private(body, document))
    fit_settings(document, body, offers(body))
    return [document]
