"""Whether this process can do its work."""

import errno
import functools
import logging
import os
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from playground.files.holds import are_files_held
from playground.operations.backups.schema import applied_migrations

logger = logging.getLogger(__name__)


def findings() -> dict[str, bool]:
    checks = {"database": _database, "migrations": _migrations, "storage": _storage}
    if settings.REDIS_URL:
        checks["redis"] = _redis
    found: dict[str, bool] = {}
    for name, check in checks.items():
        # A database that does not answer is not waited for twice.
        found[name] = (name != "migrations" or found["database"]) and _passes(name, check)
    return found


def _passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except Exception as error:
        # Its message may hold an address or a password.
        logger.warning("Not ready: the check of %s raised %s", name, type(error).__name__)
        return False
    return True


def _database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def _migrations() -> None:
    if not _needed_migrations() <= set(applied_migrations()):
        raise LookupError


@functools.cache
def _needed_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.nodes)


def _storage() -> None:
    if not isinstance(default_storage, FileSystemStorage):
        # It lists a folder, which fails without the bucket.
        are_files_held()
    elif not os.access(default_storage.location, os.W_OK):
        raise OSError(errno.EACCES)


def _redis() -> None:
    cache.set("ready", True)
