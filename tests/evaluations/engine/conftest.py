from tests.support.evaluation_engine import services, upstream  # noqa: F401
