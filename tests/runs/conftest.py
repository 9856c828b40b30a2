from tests.support.team_connections import editor, shared, team  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
