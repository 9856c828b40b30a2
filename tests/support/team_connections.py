"""A team with one connection, in the test database."""

import pytest

from playground.connections.models import Connection
from playground.teams.models import Membership, Role, Team

TEAM_KEY = "sk-team-0123456789-wxyz"


@pytest.fixture
def team(owner):
    team = Team.objects.create(name="Research")
    Membership.objects.create(team=team, user=owner, role=Role.OWNER)
    return team


@pytest.fixture
def editor(team, django_user_model):
    user = django_user_model.objects.create_user("edith")
    Membership.objects.create(team=team, user=user, role=Role.EDITOR)
    return user


@pytest.fixture
def shared(team):
    connection = Connection(team=team, name="Shared", base_url="https://gateway.example")
    connection.set_key(TEAM_KEY)
    connection.save()
    return connection
