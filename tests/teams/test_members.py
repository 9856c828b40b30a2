import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from playground.audit.models import Entry
from playground.connections.models import Connection
from playground.conversations.models import Conversation
from playground.core import limits
from playground.runs.models import Thread
from playground.teams.models import Team
from tests.support.team_fixtures import changes, editor, link_to, roles_in, team, viewer  # noqa: F401

# ruff: noqa: F811

AT_FIRST = {"owner": "owner", "editor": "editor", "viewer": "viewer"}


def post(client, user, route, *args, **data):
    client.force_login(user)
    return client.post(reverse(f"teams:{route}", args=args), data, follow=True)


def test_the_creator_owns_the_team_and_its_name_stays_text(client, owner):
    page = post(client, owner, "list", name="  <b>R&D</b>\n 团队 ").text
    assert roles_in(Team.objects.get(name="<b>R&D</b> 团队")) == {"owner": "owner"}
    assert "&lt;b&gt;R&amp;D" in page
    assert "<b>R&D" not in page


@pytest.mark.parametrize(("name", "error"), [(" ", "required"), ("x" * 81, "at most 80"), ("research", "already in")])
def test_a_bad_name_is_refused_beside_its_field(client, team, owner, name, error):
    assert error in post(client, owner, "list", name=name).context["form"].errors["name"][0]
    assert Team.objects.count() == 1


def test_one_user_owns_only_so_many_teams(client, team, owner, monkeypatch):
    monkeypatch.setattr(limits, "TEAMS_OWNED_PER_USER", 1)
    assert "which is the limit" in post(client, owner, "list", name="Second").text
    assert Team.objects.count() == 1


def test_renaming_is_recorded(client, team, owner):
    assert "required" in post(client, owner, "rename", team.pk, name="").text
    assert "renamed the team Research to RESEARCH" in post(client, owner, "rename", team.pk, name="RESEARCH").text
    assert Team.objects.get().name == "RESEARCH"


def test_every_change_is_announced_and_recorded(client, team, owner, editor, viewer, changes):
    post(client, owner, "change_role", team.pk, viewer.pk, role="editor")
    post(client, owner, "hand_over", team.pk, editor.pk)
    post(client, editor, "remove", team.pk, viewer.pk)
    post(client, owner, "leave", team.pk)
    assert changes == [
        ("viewer", "editor"),
        ("owner", "editor"),
        ("editor", "owner"),
        ("viewer", None),
        ("owner", None),
    ]
    assert roles_in(team) == {"editor": "owner"}
    recorded = Entry.objects.filter(team_id=team.pk).order_by("pk").values_list("action", flat=True)
    assert list(recorded) == [
        "team.created",
        "member.role_changed",
        "team.handed_over",
        "member.removed",
        "member.left",
    ]


def test_the_team_keeps_exactly_one_owner(client, team, owner, editor, viewer, changes):
    viewer.is_active = False
    viewer.save()
    assert "needs its owner" in post(client, owner, "leave", team.pk).text
    assert "You own this team" in post(client, owner, "remove", team.pk, owner.pk).text
    assert "You own this team" in post(client, owner, "change_role", team.pk, owner.pk, role="viewer").text
    assert "Choose Editor or Viewer" in post(client, owner, "change_role", team.pk, editor.pk, role="owner").text
    assert "cannot own the team" in post(client, owner, "hand_over", team.pk, viewer.pk).text
    assert (roles_in(team), changes) == (AT_FIRST, [])
    with pytest.raises(IntegrityError):
        team.memberships.filter(user=editor).update(role="owner")


def test_deleting_keeps_conversations_and_drops_keys_and_invitations(client, team, owner, editor, changes):
    shared = Conversation.objects.create(owner=editor, thread=Thread.objects.create(), team=team)
    Connection.objects.create(team=team, name="Ours")
    link = link_to(team)
    post(client, owner, "delete", team.pk)
    shared.refresh_from_db()
    assert shared.team_id is None
    assert sorted(changes) == [("editor", None), ("owner", None), ("viewer", None)]
    assert not Connection.objects.filter(name="Ours").exists()
    assert client.get(link).status_code == 404


def test_what_a_member_shared_is_private_again_once_they_are_out(client, team, owner, editor):
    shared = Conversation.objects.create(owner=editor, thread=Thread.objects.create(), team=team)
    post(client, owner, "remove", team.pk, editor.pk)
    shared.refresh_from_db()
    assert shared.team_id is None


def test_only_the_owner_sees_invitations_and_the_log(client, team, editor):
    link_to(team)
    client.force_login(editor)
    page = client.get(team.get_absolute_url()).text
    assert "Leave team" in page
    assert not any(words in page for words in ("Revoke", "created the team", "Make owner"))


def test_more_members_and_invitations_take_no_more_queries(client, team, owner, django_user_model):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(team.get_absolute_url())
            assert client.get(reverse("teams:list")).context["memberships"][0].size == team.memberships.count()
        return len(made)

    client.force_login(owner)
    link_to(team)
    queries()
    before = queries()
    for number in range(5):
        team.memberships.create(user=django_user_model.objects.create_user(f"user{number}"), role="editor")
        link_to(team)
    assert queries() == before
