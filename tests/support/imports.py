"""Files to import, and a look at what an import made."""

import base64
import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from playground.conversations.lanes import place_of
from playground.gemini.protocols import ADAPTERS
from playground.gemini.settings import Settings
from playground.runs.branches import history_up_to

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
PNG_BYTES = base64.b64decode(PNG)


def user(text, **fields):
    return {"text": text, "role": "user", **fields}


def model(text, **fields):
    return {"text": text, "role": "model", **fields}


def studio(*chunks, pending="", **settings):
    return {
        "runSettings": {"model": "models/gemini-3.5-flash", **settings},
        "systemInstruction": {},
        "chunkedPrompt": {"chunks": list(chunks), "pendingInputs": [user(pending)]},
    }


def call(id, name, arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def as_bytes(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, value in files.items():
            archive.writestr(name, as_bytes(value))
    return packed.getvalue()


def send(client, paste="", files=None):
    """The page that the import ends on."""
    uploads = [SimpleUploadedFile(name, as_bytes(value)) for name, value in (files or {}).items()]
    text = paste if isinstance(paste, str) else json.dumps(paste)
    return client.post("/import/", {"paste": text, "uploads": uploads}, follow=True)


def draft_in(conversation):
    return place_of(conversation.owner, conversation).draft


def next_contents(conversation):
    """The history as the next request has it."""
    history, _files = history_up_to(place_of(conversation.owner, conversation).seat.tip, None, "")
    return ADAPTERS["generate"].build_request(Settings(), history).body["contents"]
