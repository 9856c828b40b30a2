from tests.support.branching import talk
from tests.support.workbench_fixtures import bench, upstream

__all__ = ["bench", "talk", "upstream"]
