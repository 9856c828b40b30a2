"""Uploads between their preview and saving. They are files, so that every process finds them."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from playground.accounts.models import User
from playground.core import limits

PURGE_UPLOADS_EVERY_SECONDS = 600


class GoneError(Exception):
    """Saved, discarded, expired, or someone else's."""


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


def keep(user: User, upload: Upload) -> uuid.UUID:
    _folder().mkdir(mode=0o700, exist_ok=True)
    for path in sorted(_folder().glob(f"{user.pk}.*"), key=_age)[limits.DATASET_UPLOADS_WAITING - 1 :]:
        path.unlink(missing_ok=True)
    id = uuid.uuid4()
    _path(user, id).write_bytes(upload.name.encode() + b"\0" + upload.data)
    return id


def load(user: User, id: uuid.UUID) -> Upload:
    path = _path(user, id)
    with suppress(FileNotFoundError):
        if not _has_expired(path):
            name, _, data = path.read_bytes().partition(b"\0")
            return Upload(name.decode(), data)
    raise GoneError


def discard(user: User, id: uuid.UUID) -> None:
    _path(user, id).unlink(missing_ok=True)


@contextmanager
def used_up(user: User, id: uuid.UUID) -> Iterator[None]:
    """Of two requests that save one upload, only one gets in. If it fails, the upload is put back."""
    path = _path(user, id)
    try:
        claimed = path.rename(path.with_name(f"saving.{id}"))
    except FileNotFoundError:
        raise GoneError from None
    try:
        yield
    except BaseException:
        claimed.rename(path)
        raise
    claimed.unlink(missing_ok=True)


def purge_uploads() -> bool:
    for path in filter(_has_expired, _folder().glob("*")):
        path.unlink(missing_ok=True)
    return False


def _folder() -> Path:
    return Path(settings.MEDIA_ROOT) / "dataset-uploads"


def _path(user: User, id: uuid.UUID) -> Path:
    return _folder() / f"{user.pk}.{id}"


def _has_expired(path: Path) -> bool:
    return _age(path) > limits.DATASET_UPLOAD_HOURS * 3600


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")
