import asyncio

import pytest

from playground.core import outbound
from tests.support.canned_server import canned_server
from tests.support.managed_webhooks import Manager


@pytest.fixture
def upstream():
    with canned_server() as server:
        handler = server.RequestHandlerClass
        methods = {"do_PATCH": handler.respond, "do_DELETE": handler.respond}
        server.RequestHandlerClass = type("Handler", (handler,), methods)
        yield server


@pytest.fixture
def manager(administrator, upstream):
    yield Manager(administrator, upstream)
    asyncio.run(outbound.close_clients())


@pytest.fixture
def webhook(manager):
    return manager.create(manager.connect())
