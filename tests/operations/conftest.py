from tests.support.shared_conversation import shared  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
