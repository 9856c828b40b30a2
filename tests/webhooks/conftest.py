from tests.support.local_webhooks import dispatcher, hanging, receiver  # noqa: F401
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
