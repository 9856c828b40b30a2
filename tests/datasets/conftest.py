from tests.support.datasets import grid  # noqa: F401
from tests.support.team_fixtures import editor, team, viewer  # noqa: F401
