"""Small evaluations, one of which is under way whenever a fault lands."""

import json

EVALUATIONS, ROWS = 10, 3


def prepare(server, username):
    """Return their ids. They are made paused."""
    code = f"from {__name__} import _make; _make({username!r})"
    made = server.manage("shell", "--no-imports", "--command", code)
    assert made.returncode == 0, made.stderr
    return json.loads(made.stdout)


def _make(username):
    from playground.connections.models import Connection
    from tests.support.evaluation_engine import made

    connection = Connection.objects.get(owner__username=username)
    rows = [[f"steady held cell-{at}-{row}" for row in range(ROWS)] for at in range(EVALUATIONS)]
    print(json.dumps([str(made(connection.owner, connection, each, concurrency=2).pk) for each in rows]))
