from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
