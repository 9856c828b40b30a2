"""Which reader a text is for. Only its content decides."""

import re
from typing import Any

from django.utils.translation import gettext as _

from playground.core import limits
from playground.transfer.document import Document, UnreadableError
from playground.transfer.readers import curl, generate, interactions, openai, studio
from playground.transfer.text import json_values, unwrapped

_JSON = re.compile(r"\s*[{\[]")


class UnknownFormatError(UnreadableError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "This is not a curl command, a Gemini request, an AI Studio prompt, OpenAI-style messages or an export "
                "from this playground."
            )
        )


def documents_in(text: str) -> list[Document]:
    text = unwrapped(text)
    if _JSON.match(text):
        return _read_values(json_values(text))
    if not curl.recognises(text):
        raise UnknownFormatError
    command = curl.parse(text)
    documents = _read(command.body, command.url)
    for document in documents:
        document.notes[:0] = command.notes
    return documents


def check_count(conversations: int) -> None:
    if conversations > limits.IMPORT_CONVERSATIONS:
        cause = _("One import takes at most %(limit)s conversations. Import them in several goes.")
        raise UnreadableError(cause % {"limit": f"{limits.IMPORT_CONVERSATIONS:,}"})


def _read_values(values: list[Any]) -> list[Document]:
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    if openai.recognises(values):
        return openai.read(values)
    if not any(reader.recognises(value) for value in values for reader in (studio, openai, generate, interactions)):
        raise UnknownFormatError
    check_count(len(values))
    documents = []
    for number, value in enumerate(values, 1):
        try:
            documents += _read(value)
        except UnreadableError as error:
            if len(values) == 1:
                raise
            cause = _("Entry %(number)d: %(cause)s") % {"number": number, "cause": error.cause}
            raise UnreadableError(cause) from None
    return documents


def _read(value: Any, url: str = "") -> list[Document]:
    if studio.recognises(value):
        return studio.read(value)
    if openai.recognises(value, url):
        return openai.read(value)
    if generate.recognises(value):
        return generate.read(value, url)
    if interactions.recognises(value):
        return interactions.read(value, url)
    raise UnknownFormatError
