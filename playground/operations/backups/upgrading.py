"""A way back from a migration of SQLite."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from playground.core.data_folder import write_keys
from playground.operations.backups.schema import applied_migrations
from playground.operations.backups.sequences import continue_after, last_ids

COPIES_KEPT = 3


@contextmanager
def safeguarded() -> Iterator[Path | None]:
    """Migrate inside it. Yields the folder of the copy, if there was an SQLite database to copy."""
    if connection.vendor != "sqlite" or not applied_migrations():
        yield None
        return
    copies, ids = settings.DATA_DIR / "before-migrating", last_ids()
    try:
        copy = _copy_into(copies)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"The database was not migrated, as it could not be copied first: {error}") from error
    yield copy
    # A table that a migration rebuilds forgets the ids of its deleted rows.
    continue_after(ids)
    # Only now, or a server that fails again and again would push out the last good copy.
    for old in sorted(copies.glob("*Z"))[:-COPIES_KEPT]:
        shutil.rmtree(old)


def _copy_into(copies: Path) -> Path:
    partial = copies / "partial"
    copies.mkdir(mode=0o700, exist_ok=True)
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(mode=0o700)
    try:
        database = partial / "playground.sqlite3"
        database.touch(mode=0o600)
        with closing(sqlite3.connect(database)) as target:
            connection.connection.backup(target)
        write_keys(partial / "encryption-keys", settings.ENCRYPTION_KEYS)
        return partial.rename(copies / f"{timezone.now():%Y%m%dT%H%M%S.%fZ}")
    finally:
        shutil.rmtree(partial, ignore_errors=True)
