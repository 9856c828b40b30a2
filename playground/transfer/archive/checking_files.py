"""The files that a conversation of an archive lists, and the references to them."""

import json
import re
from collections.abc import Mapping, Sequence
from uuid import uuid4

from django.http import QueryDict
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.core import limits
from playground.files.models import Attachment
from playground.files.names import clean_name
from playground.files.options_form import OptionsForm
from playground.gemini.json_types import JsonObject, parse_json
from playground.gemini.media import referenced_id
from playground.gemini.protocols import ADAPTERS
from playground.rendering import displayable
from playground.runs.copies import with_file_ids
from playground.transfer.archive.fields import Fields

_ENCODING_CHARACTERS = 20
_TIMES = ("start_seconds", "end_seconds", "fps")


class Files:
    """Unsaved attachments with new ids. Whatever ids an archive uses, they reach no attachment that exists."""

    def __init__(self, user: User, conversation: Fields) -> None:
        self._by_id = {each.get("id", str): _attachment(user, each) for each in conversation.each("files")}
        self._new_ids: Mapping[str, str] = {id: str(file.pk) for id, file in self._by_id.items()}

    def held_by(self, holder: Fields) -> list[Attachment]:
        ids = dict.fromkeys(holder.texts("files"))
        if not ids.keys() <= self._by_id.keys():
            raise holder.refusal("files", _("names a file that the conversation does not list"))
        return [self._by_id[id] for id in ids]

    def pointed(self, json_text: str) -> str:
        return with_file_ids(json_text, self._new_ids) if self._new_ids else json_text

    def content_of(self, turn: Fields, protocol: str, held: Sequence[Attachment]) -> JsonObject:
        with turn.trying("content"):
            content: JsonObject = parse_json(self.pointed(json.dumps(turn.get("content", dict))))
            payload = {"contents": [content]} if turn.values["role"] == "user" else content
            holders = [holder for holder, _type in ADAPTERS[protocol].media_in(payload)]
        stored = {str(file.pk) for file in held if file.digest}
        if any(not isinstance(each.get("data", ""), str) and referenced_id(each) not in stored for each in holders):
            raise turn.refusal("content", _("refers to a file that is not among the turn's own"))
        return content


def _attachment(user: User, file: Fields) -> Attachment:
    attachment = Attachment(
        id=uuid4(),
        owner=user,
        name=clean_name(file.get("name", str)),
        mime_type=displayable(file.get("type", str)),
        guessed_encoding=file.line("guessed_encoding", _ENCODING_CHARACTERS, ""),
        options=_options(file.inner("options")),
    )
    if file.has("uri"):
        attachment.uri = file.line("uri", limits.FILE_URL_CHARACTERS)
        if not re.match(r"(https?|gs)://", attachment.uri, re.IGNORECASE) or not attachment.uri.isprintable():
            raise file.refusal("uri", _("must start with https:// or gs://"))
    else:
        attachment.digest = file.get("sha256", str)
        if not re.fullmatch("[0-9a-f]{64}", attachment.digest):
            raise file.refusal("sha256", _("must be 64 hexadecimal digits in lower case"))
    return attachment


def _options(options: Fields) -> JsonObject:
    if not options.values:
        return {}
    known = {name: value for name, value in options.values.items() if name in OptionsForm.base_fields}
    posted = QueryDict(mutable=True)
    posted.update({name: str(value) for name, value in known.items()})
    are_numbers = all(type(known.get(name, 0)) in (int, float) for name in _TIMES)
    if not are_numbers or not OptionsForm(Attachment(mime_type="video/mp4"), posted).is_valid():
        raise options.refusal("", _("has a resolution, a time or a frame rate that a file cannot have"))
    return known
