import pytest

from tests.support.shared_conversation import shared  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401


@pytest.fixture
def stage(shared):  # noqa: F811
    """The presenter's page, under which all that it loads lives."""
    return f"/c/{shared.conversation.pk}/present/"
