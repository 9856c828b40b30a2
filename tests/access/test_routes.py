"""Every URL and socket route, asked for by everyone, against the tables under rules/."""

import importlib
from pathlib import Path
from unittest.mock import Mock

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from channels.routing import URLRouter
from django.contrib.auth.models import AnonymousUser
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from playground.asgi import socket_routes
from playground.runs import service
from tests.access.rule import EVERYONE
from tests.access.world import PRIVATE_WORD, World
from tests.support.upstream import fake_upstream

RULES = {
    route: rules if isinstance(rules, list) else [rules]
    for table in sorted(Path(__file__).with_name("rules").glob("*.py"))
    for route, rules in importlib.import_module(f"tests.access.rules.{table.stem}").RULES.items()
}


def route_names(patterns, namespace=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from route_names(pattern.url_patterns, inner)
        else:
            yield f"{namespace}{pattern.name}"


def test_the_tables_have_every_route_and_no_other():
    routes = {*route_names(get_resolver().url_patterns), *(str(route.pattern) for route in socket_routes)}
    assert routes == set(RULES)


@pytest.fixture(scope="module")
def upstream_url():
    with fake_upstream() as upstream:
        for _ in range(100):
            upstream.answer({})
        yield upstream.url


@pytest.fixture
def world(db, upstream_url, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    # Nothing commits here, so no run is ever launched.
    monkeypatch.setattr(service, "_runner", Mock(channel="a-worker"))
    # The test's transaction is not seen from another thread's connection.
    monkeypatch.setattr("channels.db.DatabaseSyncToAsync.__init__", _on_the_tests_thread)
    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)
    return World(upstream_url, monkeypatch)


def _on_the_tests_thread(self, function, **options):
    super(type(self), self).__init__(function, thread_sensitive=True)


@pytest.mark.parametrize(
    ("route", "rule"),
    [pytest.param(route, rule, id=f"{rule.method} {route}") for route, rules in RULES.items() for rule in rules],
)
def test_a_route_admits_those_that_its_rule_names(world, route, rule):
    args, data = rule.args(world), rule.data(world)
    admitted = set()
    for name in sorted(EVERYONE):
        user = world.people.get(name)
        own_args = ["x" * len(args[0]), *args[1:]] if rule.has_token and name != "link holder" else args
        with transaction.atomic():
            if rule.method == "SOCKET":
                is_admitted = async_to_sync(socket_admits)(route, own_args, user)
            else:
                is_admitted = page_admits(reverse(route, args=own_args), rule.method, data, user)
            transaction.set_rollback(True)
        admitted |= {name} if is_admitted else set()
    assert admitted == rule.allowed


def page_admits(url, method, data, user):
    client = Client(headers={"HX-Request": "true"})
    if user:
        client.force_login(user)
    with CaptureQueriesContext(connection) as queries:
        response = getattr(client, method.lower())(url, data)
    assert response.status_code != 405
    if response.status_code not in (401, 403, 404):
        return True
    assert PRIVATE_WORD.encode() not in response.content
    writes = [each["sql"] for each in queries if each["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert [sql for sql in writes if "django_session" not in sql] == []
    return False


async def socket_admits(route, args, user):
    values = iter(args)
    path = "/".join(str(next(values)) if part.startswith("<") else part for part in route.split("/"))
    scope = {"type": "websocket", "path": f"/{path}", "headers": [], "query_string": b"", "cookies": {}}
    socket = ApplicationCommunicator(URLRouter(socket_routes), scope | {"user": user or AnonymousUser()})
    await socket.send_input({"type": "websocket.connect"})
    answer = await socket.receive_output(10)
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(10)
    return answer["type"] == "websocket.accept"
