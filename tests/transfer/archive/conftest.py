import pytest

from tests.support.shared_conversation import shared  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path
