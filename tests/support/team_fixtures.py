"""A team with one member in each role."""

from datetime import timedelta

import pytest

from playground.teams import invitations, lifecycle
from playground.teams.models import Role
from playground.teams.signals import membership_changed


@pytest.fixture
def team(owner, editor, viewer):
    made = lifecycle.create_team(owner, "Research")
    made.memberships.create(user=editor, role=Role.EDITOR)
    made.memberships.create(user=viewer, role=Role.VIEWER)
    return made


@pytest.fixture
def editor(django_user_model):
    return django_user_model.objects.create_user("editor")


@pytest.fixture
def viewer(django_user_model):
    return django_user_model.objects.create_user("viewer")


@pytest.fixture
def changes(team):
    """What `membership_changed` has said since the team was made."""
    heard = []

    def listen(user, role, **_signal):
        heard.append((user.username, role))

    membership_changed.connect(listen)
    yield heard
    membership_changed.disconnect(listen)


def roles_in(team):
    return dict(team.memberships.values_list("user__username", "role"))


def link_to(team, role=Role.EDITOR, max_uses=None):
    owner = team.memberships.get(role=Role.OWNER).user
    return invitations.invitation_path(invitations.invite(owner, team.pk, role, timedelta(days=1), max_uses))
