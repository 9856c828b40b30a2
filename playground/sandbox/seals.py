"""Opaque values that the sandbox hands out and later recognises: signatures and continuation tokens.

A seal is a checksum, not a secret, so stored conversations still work after a restart with a new key.
"""

import base64
import hashlib

CHECK_BYTES = 24
SLICE_CHARS = 1 << 20


def seal(payload: bytes, purpose: bytes) -> str:
    return base64.b64encode(payload + _check(payload, purpose)).decode()


def unseal(sealed: bytes, purpose: bytes) -> bytes | None:
    payload = sealed[:-CHECK_BYTES]
    return payload if sealed[-CHECK_BYTES:] == _check(payload, purpose) else None


def decode_bytes(text: str) -> bytes:
    """Base64 as protobuf reads it: either alphabet, padding optional. Raises ValueError."""
    text += "=" * (-len(text) % 4)
    # Decoding holds the interpreter lock, so a large file goes in slices that let the event loop in between.
    return b"".join(
        base64.b64decode(text[start : start + SLICE_CHARS], altchars=b"-_", validate=True)
        for start in range(0, len(text), SLICE_CHARS)
    )


def _check(payload: bytes, purpose: bytes) -> bytes:
    return hashlib.sha256(purpose + payload).digest()[:CHECK_BYTES]
