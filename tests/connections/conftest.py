import asyncio

import pytest

from playground.connections.models import Connection
from playground.core import outbound
from tests.support.canned_server import canned_server
from tests.support.team_connections import editor, shared, team  # noqa: F401


@pytest.fixture
def upstream():
    with canned_server() as server:
        yield server


@pytest.fixture
def connect(db, upstream):
    """Gives a user a connection, by default to `upstream`."""

    def connect(user, key="sk-saved-0123456789abcdef", **fields):
        connection = Connection(owner=user, **{"name": "Mine", "base_url": upstream.url, **fields})
        connection.set_key(key)
        connection.save()
        return connection

    yield connect
    asyncio.run(outbound.close_clients())
