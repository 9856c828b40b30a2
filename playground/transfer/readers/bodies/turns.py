"""The steps of reading a history that do not depend on its protocol."""

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject
from playground.gemini.media import decode_data, reference_to
from playground.transfer.document import Document, UnreadableError

_ROLES = {"user": "user", "function": "user", "tool": "user", "model": "model", "assistant": "model"}


def role_of(turn: JsonObject, number: int) -> str:
    if role := _ROLES.get(str(turn.get("role") or "user").lower()):
        return role
    raise UnreadableError(_("The role of turn %(number)d must be user or model.") % {"number": number})


def keep_media(holder: JsonObject, mime_type: str, document: Document) -> bool:
    """Move the holder's base64 into the document's blobs. False, with a note, if it has none."""
    data = decode_data(holder)
    if data:
        holder["data"] = reference_to(document.keep(data, mime_type))
    else:
        holder.pop("data", None)
        document.note(_("A file was left out, because its data is a placeholder or broken base64. Attach it again."))
    return bool(data)
