"""Uploads between their preview and saving. They are stored like attachments, so that every process finds them."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO

from django.core.cache import cache
from django.core.files.storage import default_storage
from django.utils import timezone

from playground.accounts.models import User
from playground.core import limits
from playground.files.storage import write_once

PURGE_UPLOADS_EVERY_SECONDS = 600
LONGEST_SAVE_SECONDS = 300
FOLDER = "dataset-uploads"


class GoneError(Exception):
    """Saved, discarded, expired, or someone else's."""


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


def keep(user: User, upload: Upload) -> uuid.UUID:
    for path in sorted(_paths(f"{user.pk}."), key=_age)[limits.DATASET_UPLOADS_WAITING - 1 :]:
        default_storage.delete(path)
    id = uuid.uuid4()
    write_once(_path(user, id), BytesIO(upload.name.encode() + b"\0" + upload.data))
    return id


def load(user: User, id: uuid.UUID) -> Upload:
    path = _path(user, id)
    if not _has_expired(path):
        with suppress(FileNotFoundError), default_storage.open(path) as file:
            name, _, data = file.read().partition(b"\0")
            return Upload(name.decode(), data)
    raise GoneError


def discard(user: User, id: uuid.UUID) -> None:
    default_storage.delete(_path(user, id))


@contextmanager
def used_up(user: User, id: uuid.UUID) -> Iterator[None]:
    """Of two requests that save one upload, only one gets in. If it fails, the upload stays."""
    claim = f"saving-upload:{id}"
    if not cache.add(claim, True, LONGEST_SAVE_SECONDS):
        raise GoneError
    try:
        if not default_storage.exists(_path(user, id)):
            raise GoneError
        yield
        discard(user, id)
    finally:
        cache.delete(claim)


def purge_uploads() -> bool:
    for path in filter(_has_expired, _paths()):
        default_storage.delete(path)
    return False


def _paths(prefix: str = "") -> list[str]:
    try:
        return [f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1] if name.startswith(prefix)]
    except FileNotFoundError:
        return []


def _path(user: User, id: uuid.UUID) -> str:
    return f"{FOLDER}/{user.pk}.{id}"


def _has_expired(path: str) -> bool:
    return _age(path) > limits.DATASET_UPLOAD_HOURS * 3600


def _age(path: str) -> float:
    try:
        return (timezone.now() - default_storage.get_modified_time(path)).total_seconds()
    except FileNotFoundError:
        return float("inf")
