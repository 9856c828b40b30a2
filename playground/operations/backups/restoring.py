"""Restoring a backup. The database comes last and at once, so until then the server is as empty as it was."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import DataError, IntegrityError, connection, transaction

from playground.accounts.models import User
from playground.core.data_folder import KeyFile, write_keys
from playground.files.storage import write_once
from playground.operations.backups import archive, schema
from playground.operations.backups.rows import read_rows
from playground.operations.backups.sequences import continue_after
from playground.operations.claims import data_folder_lock

_KEY_VARIABLES = {archive.SECRET_KEY: "PLAYGROUND_SECRET_KEY", archive.ENCRYPTION_KEYS: "PLAYGROUND_ENCRYPTION_KEYS"}


def restore(path: Path) -> archive.Manifest:
    with data_folder_lock():
        if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
            raise CommandError(
                "This database has accounts, and a restore overwrites nothing. "
                "Set PLAYGROUND_DATA_DIR to a new folder, or DATABASE_URL to an empty database."
            )
        manifest = archive.verified(path)
        new_database = _in_one_transaction if connection.vendor == "postgresql" else _in_a_scratch_file
        with ZipFile(path) as zip, ExitStack() as undo, schema.apps_of(manifest.migrations):
            _check_key_variables(zip)
            with new_database():
                _restore_tables(zip, manifest)
                _restore_files(zip, undo)
                _restore_keys(zip, undo)
            undo.pop_all()
    return manifest


def _check_key_variables(zip: ZipFile) -> None:
    """A variable wins over the data folder, and only its owner can change it."""
    in_use = {archive.SECRET_KEY: [settings.SECRET_KEY], archive.ENCRYPTION_KEYS: settings.ENCRYPTION_KEYS}
    for entry, variable in _KEY_VARIABLES.items():
        if os.environ.get(variable) and not set(_keys(zip, entry)) <= set(in_use[entry]):
            raise CommandError(f"{variable} lacks the backup's key. Set it from: unzip -p {zip.filename} {entry}")


def _keys(zip: ZipFile, entry: str) -> list[str]:
    return zip.read(entry).decode().splitlines()


def _restore_tables(zip: ZipFile, manifest: archive.Manifest) -> None:
    tables = schema.tables_after(manifest.migrations)
    schema.create_tables(manifest.migrations)
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                # Migrations leave some checks immediate, and a row may come before the one that it refers to.
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table, model in tables.items():
            try:
                with zip.open(archive.table_entry(table)) as lines:
                    read_rows(model, lines)
            except (DataError, IntegrityError) as error:
                raise CommandError(f"This database refuses a row of {table}: {error}") from error
        connection.check_constraints()
    continue_after(manifest.last_ids)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # No table can be altered while checks on it are pending, and here all migrations share a transaction.
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    continue_after(manifest.last_ids)


def _restore_files(zip: ZipFile, undo: ExitStack) -> None:
    for path in archive.stored_paths(zip):
        if not default_storage.exists(path):
            undo.callback(default_storage.delete, path)
            with zip.open(archive.FILES + path) as content:
                write_once(path, content)


def _restore_keys(zip: ZipFile, undo: ExitStack) -> None:
    for entry, variable in _KEY_VARIABLES.items():
        file = settings.DATA_DIR / Path(entry).name
        if not os.environ.get(variable):
            undo.callback(write_keys, file, list(KeyFile(file)))
            write_keys(file, _keys(zip, entry))


@contextmanager
def _in_one_transaction() -> Iterator[None]:
    with transaction.atomic():
        # A server that was started and never used has left its tables.
        with connection.cursor() as cursor:
            for table in [*connection.introspection.django_table_names(), "django_migrations"]:
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield


@contextmanager
def _in_a_scratch_file() -> Iterator[None]:
    """Django cannot migrate SQLite inside a transaction. Copying one database over another is a single one."""
    real = connection.settings_dict["NAME"]
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix="restoring-", ignore_cleanup_errors=True) as folder:
        connection.close()
        connection.settings_dict["NAME"] = Path(folder) / "database"
        try:
            yield
            connection.ensure_connection()
            with closing(sqlite3.connect(real)) as target:
                connection.connection.backup(target)
        finally:
            connection.close()
            connection.settings_dict["NAME"] = real
