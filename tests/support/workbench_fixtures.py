import pytest

from tests.support.upstream import fake_upstream
from tests.support.workbench import Workbench


@pytest.fixture
def upstream():
    with fake_upstream() as running:
        yield running


@pytest.fixture
def bench(server, username, upstream):
    """A new administrator's workbench on the shared server, connected to the fake upstream."""
    workbench = Workbench(server, username).connect_to(upstream.url)
    yield workbench
    workbench.http.close()
