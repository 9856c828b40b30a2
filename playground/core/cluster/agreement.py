"""What all processes must have in common, as fingerprints that are safe to store."""

from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac
from yarl import URL


def own_setup() -> dict[str, Any]:
    # A data folder is known by the key that was generated into it, wherever it is mounted.
    files = URL(settings.S3_URL).path.strip("/") if settings.S3_URL else (settings.DATA_DIR / "secret-key").read_text()
    return {
        "secret_key": _fingerprint(settings.SECRET_KEY),
        "encryption_keys": [_fingerprint(key) for key in settings.ENCRYPTION_KEYS],
        "files": _fingerprint(files),
    }


def disagreements(other: dict[str, Any]) -> list[str]:
    ours, found = own_setup(), []
    if ours["secret_key"] != other["secret_key"]:
        found.append("Its secret key differs. Give every process the same PLAYGROUND_SECRET_KEY.")
    # The lists may differ while a key is being replaced, if each can read what the other writes.
    mine, theirs = ours["encryption_keys"], other["encryption_keys"]
    if mine[0] not in theirs or theirs[0] not in mine:
        found.append("Its encryption keys differ. Give every process the same PLAYGROUND_ENCRYPTION_KEYS.")
    if ours["files"] != other["files"]:
        found.append("It stores files elsewhere. Give every process the same PLAYGROUND_S3_URL.")
    return found


def _fingerprint(value: str) -> str:
    return salted_hmac("setup", "", secret=value, algorithm="sha256").hexdigest()[:16]
