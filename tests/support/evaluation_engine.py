"""Evaluations that the server's own services carry out, in a thread of the test's process."""

import time

import pytest

from playground.connections.models import Connection, Source
from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from playground.evaluations.engine import commands
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.gemini.prompts import prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.operations.standing_in import standing_in
from tests.support.upstream import fake_upstream

SAYS_YES = {"kind": "equals", "text": "yes"}


@pytest.fixture
def services(transactional_db):
    with standing_in() as is_serving:
        assert is_serving
        yield


@pytest.fixture
def upstream():
    with fake_upstream() as server:
        yield server


def connection_to(upstream, user, team=None):
    holder = {"team": team, "vouched_by": user} if team else {"owner": user}
    connection = Connection(name="Fake", base_url=upstream.url, **holder)
    connection.set_key("a-key-for-the-fake-upstream")
    connection.save()
    return connection


def sandbox():
    return Connection.objects.get(source=Source.SANDBOX)


def made(user, connection, rows, settings=None, **plan):
    """Each row is the whole prompt, or a list of it and a second cell."""
    dataset = Dataset.objects.create(owner=user, name="Rows", columns=["text", "more"])
    append_rows(dataset, [[row] if isinstance(row, str) else row for row in rows])
    messages = [Message("user", prompt_content("{{text}}"))]
    variant = VariantPlan("Only", connection, Settings(variables={"text": ""}, **settings or {}), messages)
    return commands.create(user, Plan("Trial", dataset, [variant], {"text": 0}, **{"concurrency": 1} | plan))


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def settled(evaluation):
    """The cells, once it is done or paused and none of them is running."""
    until(lambda: evaluation.refresh_from_db() or not evaluation.is_active)
    until(lambda: not evaluation.cells.filter(state="running").exists() and not evaluation.holds.exists())
    evaluation.refresh_from_db()
    return list(evaluation.cells.order_by("pk"))


def carried_out(evaluation):
    commands.start(evaluation)
    return settled(evaluation)


def states(cells):
    return [cell.state for cell in cells]
