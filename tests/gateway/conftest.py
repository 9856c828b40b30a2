import pytest

from tests.support.api import new_token
from tests.support.team_connections import editor, shared, team  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401


@pytest.fixture
def api(server, bench):  # noqa: F811
    """A client with no cookies, and a token for the fake upstream."""
    with server.client(headers={"x-goog-api-key": new_token(bench.http, "Fake")}) as client:
        yield client
