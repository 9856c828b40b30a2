"""Inline media travels as base64 and is stored as files. In between, its `data` is {"attachment": id}."""

import base64
import json
import secrets
from collections.abc import Callable, Iterable

from playground.gemini.json_types import JsonObject, as_object, as_text

# A multiple of three, so that the pieces join without padding; small, so that other threads get their turn.
_PIECE_BYTES = 3 * 256 * 1024
# A reference that also has this field, a MIME type, is sent as the `text` of its holder instead of as base64.
TEXT_TYPE = "text_type"


def reference_to(attachment_id: object) -> JsonObject:
    return {"attachment": str(attachment_id)}


def referenced_id(holder: JsonObject) -> str:
    return as_text(as_object(holder.get("data")).get("attachment"))


def decode_data(holder: JsonObject) -> bytes:
    """The bytes in either base64 alphabet, padded or not. Empty if there are none, or they are not base64."""
    text = "".join(as_text(holder.get("data")).split()).replace("-", "+").replace("_", "/")
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        return b""


def encode_body(body: JsonObject, holders: Iterable[JsonObject], read: Callable[[str], bytes]) -> bytes:
    """Serialise a request, with the bytes of each holder's attachment in place of its reference."""
    references = [(holder, holder["data"]) for holder in holders if referenced_id(holder)]
    # The JSON encoder would hold the interpreter while it scans megabytes of base64, so it only sees a marker.
    marker = secrets.token_hex(16)
    for holder, reference in references:
        if TEXT_TYPE in reference:
            del holder["data"]
            holder["text"] = read(reference["attachment"]).decode("utf-8-sig", errors="replace")
        else:
            holder["data"] = f"{marker}{reference['attachment']}{marker}"
    try:
        text = json.dumps(body, separators=(",", ":"))
    finally:
        for holder, reference in references:
            holder.pop("text", None)
            holder["data"] = reference

    pieces = []
    for position, piece in enumerate(text.split(marker)):
        if position % 2:
            data = memoryview(read(piece))
            pieces += [base64.b64encode(data[at : at + _PIECE_BYTES]) for at in range(0, len(data), _PIECE_BYTES)]
        else:
            pieces.append(piece.encode())
    return b"".join(pieces)
