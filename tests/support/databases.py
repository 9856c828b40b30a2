"""The database that the tests use, SQLite unless TEST_DATABASE=postgres, and SQL that runs on either."""

import atexit
import os
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest

from tests.support import services

ON_POSTGRES = {"sqlite": False, "postgres": True}[os.environ.get("TEST_DATABASE") or "sqlite"]


def only_on_sqlite(reason):
    return pytest.mark.skipif(ON_POSTGRES, reason=reason)


def from_now(**duration):
    return datetime.now(UTC) + timedelta(**duration)


def cluster_url():
    """One PostgreSQL for this process and all that it starts from now on, such as pytest's workers."""
    if "TEST_POSTGRES_URL" not in os.environ:
        running = ExitStack()
        atexit.register(running.close)
        os.environ["TEST_POSTGRES_URL"] = running.enter_context(services.postgres()).url
    return os.environ["TEST_POSTGRES_URL"]


def postgres_database(name, template="template1"):
    """The URL of that database in the shared cluster. If it is new, it starts as a copy of the template."""
    if not on_postgres(cluster_url(), "SELECT 1 FROM pg_database WHERE datname = ?", [name]):
        on_postgres(cluster_url(), f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
    return postgres_url(name)


def postgres_url(name):
    return urlsplit(cluster_url())._replace(path=name).geturl()


def on_sqlite(file, statement, parameters=()):
    stored = [str(value.replace(tzinfo=None)) if isinstance(value, datetime) else value for value in parameters]
    with closing(sqlite3.connect(file, timeout=30)) as database, database:
        return database.execute(statement, stored).fetchall()


def on_postgres(url, statement, parameters=()):
    """Takes `?` for a parameter, and gives JSON as text and a UUID as bare digits, all as SQLite does."""
    import psycopg
    from psycopg.types.string import TextLoader

    class BareUuidLoader(TextLoader):
        def load(self, data):
            return super().load(data).replace("-", "")

    with psycopg.connect(url, autocommit=True, cursor_factory=psycopg.ClientCursor) as database:
        for kind, loader in {"json": TextLoader, "jsonb": TextLoader, "uuid": BareUuidLoader}.items():
            database.adapters.register_loader(kind, loader)
        cursor = database.execute(statement.replace("%", "%%").replace("?", "%s"), parameters)
        return cursor.fetchall() if cursor.description else []
