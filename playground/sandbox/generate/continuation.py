"""Continuation tokens. One holds the seed and a position, so the rest of a reply can be made again from it."""

import hashlib
import struct
from typing import NamedTuple

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.seals import seal, unseal

LAYOUT = struct.Struct("!qI")


class Bookmark(NamedTuple):
    seed: int
    position: int


def request_identity(body: Json, model: Model) -> bytes:
    """What must stay the same from one exchange to the next. Media counts by its length."""
    digest = hashlib.sha256(model.id.encode())
    for content in body["contents"]:
        for part in content["parts"]:
            digest.update(ascii((part.get("text"), len(part.get("inlineData", {}).get("data", b"")))).encode())
    return digest.digest()


def write_token(bookmark: Bookmark, identity: bytes) -> str:
    return seal(LAYOUT.pack(*bookmark), identity)


def read_token(token: bytes, identity: bytes) -> Bookmark:
    payload = unseal(token, identity)
    if payload is None or len(payload) != LAYOUT.size:
        raise Refusal("The continuation token is not valid for this request. Resend the original request with it.")
    return Bookmark(*LAYOUT.unpack(payload))
