"""The files of an import. They are written before its transaction, which would otherwise wait for the disk."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace

from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.files.media_types import TEXT
from playground.files.models import Attachment
from playground.files.names import clean_name
from playground.files.options_form import RESOLUTIONS
from playground.files.store import delete_attachments, store_generated
from playground.files.url_form import UrlForm
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.gemini.media import referenced_id
from playground.rendering import displayable
from playground.runs.copies import FILE_REFERENCE, with_file_ids
from playground.transfer.document import Document, DocumentTurn

_ROWS_AT_ONCE = 500


class ImportedFiles:
    def __init__(self, owner: User) -> None:
        self._owner = owner
        self._made: dict[tuple[str, ...], Attachment] = {}

    def store(self, document: Document, turn: DocumentTurn) -> tuple[DocumentTurn, list[Attachment]]:
        """The turn with its references pointing at stored files, and those files in its parts' order."""
        files: dict[str, Attachment] = {}
        for part in as_objects(turn.content.get("parts")):
            if (id := referenced_id(as_object(part.get("inlineData")))) in document.blobs:
                files[id] = self._stored(document, id, _options(part))
            elif link := self._linked(document, part):
                files[str(link.pk)] = link
        if document.blobs:
            text = json.dumps(turn.content)
            for found in FILE_REFERENCE.finditer(text):
                if found[0] in document.blobs and found[0] not in files:
                    files[found[0]] = self._stored(document, found[0], {})
            new_ids = {id: str(file.pk) for id, file in files.items()}
            turn = replace(turn, content=json.loads(with_file_ids(text, new_ids)))
        return turn, list(dict.fromkeys(files.values()))

    def discard(self) -> None:
        ids = [file.pk for file in self._made.values()]
        for at in range(0, len(ids), _ROWS_AT_ONCE):
            delete_attachments(Attachment.objects.filter(pk__in=ids[at : at + _ROWS_AT_ONCE]))

    def _stored(self, document: Document, id: str, options: JsonObject) -> Attachment:
        blob = document.blobs[id]
        key = (hashlib.sha256(blob.data).hexdigest(), blob.mime_type, blob.name, json.dumps(options))
        if key not in self._made:
            # The bytes and their type stay exactly as they are, as they go back in the next request.
            file = self._made[key] = store_generated(self._owner.pk, blob.data, displayable(blob.mime_type))
            if blob.name or options:
                file.name, file.options = clean_name(blob.name or file.name), options
                file.save(update_fields=["name", "options"])
        return self._made[key]

    def _linked(self, document: Document, part: JsonObject) -> Attachment | None:
        if not (stated := as_object(part.get("fileData"))):
            return None
        uri, mime_type = (displayable(as_text(stated.get(name))) for name in ("fileUri", "mimeType"))
        key = (uri, mime_type, json.dumps(_options(part)))
        if key not in self._made:
            # The form judges the address. It knows fewer types than a request may state.
            form = UrlForm(QueryDict(urlencode({"uri": uri, "mime_type": TEXT["txt"]})))
            if not form.is_valid():
                document.note(_("A file's address cannot be attached. %(why)s") % {"why": form.errors["uri"][0]})
                return None
            form.cleaned_data |= {"mime_type": mime_type, "options": _options(part)}
            self._made[key] = form.save(self._owner)
        return self._made[key]


def _options(part: JsonObject) -> JsonObject:
    """The reverse of `FileOptions.part_fields`."""
    level = as_text(as_object(part.get("mediaResolution")).get("level")).lower().removeprefix("media_resolution_")
    video = as_object(part.get("videoMetadata"))
    numbers = {"start_seconds": "startOffset", "end_seconds": "endOffset", "fps": "fps"}
    options = {name: _number(video.get(stated)) for name, stated in numbers.items()}
    return without_unset({"resolution": level if level in RESOLUTIONS else ""} | options)


def _number(value: object) -> float | None:
    with suppress(ValueError):
        if 0 <= (number := float(str(value).removesuffix("s"))) < 2**31:
            return number
    return None
