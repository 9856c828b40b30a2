"""Making a backup, without holding up a server that is running."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.models import Count, Model
from django.utils import timezone

from playground.files.holds import holding_files
from playground.files.storage import content_path, thumbnail_path
from playground.operations.backups import archive, schema
from playground.operations.backups.rows import write_rows
from playground.operations.backups.sequences import last_ids
from playground.operations.rotation import encrypted_fields


def back_up(path: Path) -> archive.Manifest:
    if path.exists() and not archive.is_backup(path):
        raise CommandError(f"{path} exists and is not a backup, so it was left alone. Name another file.")
    with _replacing(path) as output, ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as zip, holding_files():
        # Read on both sides of the snapshot, as the keys may be rotated meanwhile.
        earlier_keys = list(settings.ENCRYPTION_KEYS)
        with _snapshot():
            migrations = schema.applied_migrations()
            if not migrations:
                raise CommandError("There is nothing to back up. Check PLAYGROUND_DATA_DIR and DATABASE_URL.")
            keys = dict.fromkeys([*settings.ENCRYPTION_KEYS, *earlier_keys])
            manifest = archive.Manifest(timezone.now().isoformat(), migrations, {}, last_ids())
            with schema.apps_of(migrations):
                tables = schema.tables_after(migrations)
            _check_keys(keys, tables.values())
            for table, model in tables.items():
                with zip.open(archive.table_entry(table), "w", force_zip64=True) as entry:
                    manifest.rows[table] = write_rows(model, entry)
            paths = list(_paths_named_by(tables["files_attachment"]))
        manifest.files = sum(_add_file(zip, each) for each in paths)
        manifest.missing_files = len(paths) - manifest.files
        zip.writestr(archive.SECRET_KEY, f"{settings.SECRET_KEY}\n")
        zip.writestr(archive.ENCRYPTION_KEYS, "".join(f"{key}\n" for key in keys))
        zip.writestr(archive.MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def _check_keys(keys: Iterable[str], models: Iterable[type[Model]]) -> None:
    """A command that lacks the server's variables has other keys, and its backup would open no secret."""
    opener, has_secrets = MultiFernet([Fernet(key) for key in keys]), False
    for model, name in encrypted_fields(models):
        for token in model._base_manager.exclude(**{name: ""}).values_list(name, flat=True).iterator():
            has_secrets = True
            with suppress(InvalidToken):
                opener.decrypt(token.encode())
                return
    if has_secrets:
        raise CommandError(
            "The encryption keys open none of the stored secrets. Give this command the server's "
            "PLAYGROUND_ENCRYPTION_KEYS. If those keys are lost, enter one connection's key again first."
        )


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # `atomic` would take the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _paths_named_by(attachments: type[Model]) -> Iterator[str]:
    stored = attachments._base_manager.exclude(digest="").values_list("digest").annotate(pictures=Count("width"))
    for digest, pictures in stored.iterator():
        yield content_path(digest)
        if pictures:
            yield thumbnail_path(digest)


def _add_file(zip: ZipFile, path: str) -> bool:
    """Uncompressed, as most of the bytes are media."""
    try:
        content = default_storage.open(path)
    except FileNotFoundError:
        return False
    with content, zip.open(ZipInfo(archive.FILES + path), "w", force_zip64=True) as entry:
        shutil.copyfileobj(content, entry)
    return True


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file is its owner's alone, and has its name only once it is whole and on disk."""
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    try:
        with open(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
