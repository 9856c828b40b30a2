"""While a backup reads the storage, no bytes leave it. What was deleted meanwhile is swept later."""

import io
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.storage import default_storage

from playground.files.storage import names_in, write_once

FOLDER = "holds"
# So that a backup that was killed does not keep deleted files for good.
LONGEST_SECONDS = 24 * 3600


@contextmanager
def holding_files() -> Iterator[None]:
    """The mark is in the storage, which every process shares, and not in the database that is being copied."""
    path = f"{FOLDER}/{int(time.time()) + LONGEST_SECONDS}.{uuid.uuid4().hex}.hold"
    write_once(path, io.BytesIO(b"A backup is being made.\n"))
    try:
        yield
    finally:
        default_storage.delete(path)


def are_files_held() -> bool:
    ends = (int(name.partition(".")[0]) for name in names_in(FOLDER) if name.endswith(".hold"))
    return any(end > time.time() for end in ends)
