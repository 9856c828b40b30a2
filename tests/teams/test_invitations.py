import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from playground.accounts.models import ServerPolicy, User
from playground.audit.models import Entry
from playground.core import limits
from playground.teams import members
from playground.teams.models import Invitation, Role
from tests.support.server import PASSWORD
from tests.support.team_fixtures import changes, editor, link_to, roles_in, team, viewer  # noqa: F401

# ruff: noqa: F811

NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD, "is_superuser": "on"}


@pytest.fixture
def open_server(db):
    ServerPolicy.objects.create(pk=1, members_may_invite_newcomers=True)


def test_the_link_is_shown_once_and_its_token_is_not_stored(client, team, owner, settings):
    settings.PUBLIC_URL = "https://play.example.com"
    client.force_login(owner)
    link = client.post(reverse("teams:invite", args=[team.pk]), {"role": "viewer", "lifetime": 24}).context["new_link"]
    address, token = link.split("?token=")
    assert (address, len(token)) == ("https://play.example.com/teams/join/", 48)
    kept = [client.get(team.get_absolute_url()).text, [*Invitation.objects.values()], [*Entry.objects.values()]]
    assert token not in str(kept)
    invitation = Invitation.objects.get()
    assert round((invitation.expires_at - invitation.created_at).total_seconds() / 3600) == 24


@pytest.mark.parametrize("bad", [{"role": "owner"}, {"lifetime": 10**9}, {"max_uses": 0}, {"max_uses": 10**30}])
def test_bad_options_are_refused_beside_their_field(client, team, owner, bad):
    client.force_login(owner)
    answer = client.post(reverse("teams:invite", args=[team.pk]), {"role": "viewer", "lifetime": 24, **bad})
    assert list(answer.context["invitation_form"].errors) == list(bad)
    assert not Invitation.objects.exists()


def test_opening_changes_nothing_and_joining_twice_counts_once(client, team, outsider, changes):
    link = link_to(team, Role.VIEWER, max_uses=1)
    client.force_login(outsider)
    assert "noindex" in client.get(link)["X-Robots-Tag"]
    assert changes == []
    assert client.post(link).url == client.post(link).url == team.get_absolute_url()
    assert (changes, Invitation.objects.get().uses) == ([("outsider", "viewer")], 1)
    assert Client().get(link).status_code == 404


def test_an_invitation_does_not_change_a_members_role(client, team, viewer):
    client.force_login(viewer)
    client.post(link_to(team, Role.EDITOR))
    assert roles_in(team)["viewer"] == "viewer"


def test_a_members_invitation_creates_no_account_by_default(client, team, owner):
    assert "cannot create an account" in client.post(link_to(team), NEWCOMER).text
    assert not User.objects.filter(username="newcomer").exists()
    client.force_login(owner)
    assert "Your links cannot create accounts" in client.get(team.get_absolute_url()).text


def test_an_administrators_invitation_creates_accounts_while_they_are_one(client, team, owner):
    link = link_to(team)
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    assert client.post(link, NEWCOMER, follow=True).context["user"].username == "newcomer"
    assert roles_in(team)["newcomer"] == "editor"
    assert not User.objects.get(username="newcomer").is_administrator
    User.objects.filter(pk=owner.pk).update(is_superuser=False)
    assert "cannot create an account" in Client().post(link, {**NEWCOMER, "username": "second"}).text


def test_a_failed_sign_up_spends_nothing(client, team, open_server, monkeypatch):
    link = link_to(team, max_uses=1)
    assert "username" in client.post(link, {**NEWCOMER, "username": "Editor"}).context["form"].errors
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MEMBERS_PER_TEAM", 3)
        assert "which is the limit" in client.post(link, NEWCOMER).text
    assert client.post(link, NEWCOMER).url == team.get_absolute_url()


@pytest.mark.parametrize("ending", ["expired", "revoked", "cut short", "inviter deactivated", "inviter left"])
def test_an_ended_invitation_admits_nobody(client, team, owner, editor, outsider, open_server, ending):
    link = link_to(team)
    match ending:
        case "expired":
            Invitation.objects.update(expires_at=timezone.now())
        case "revoked":
            client.force_login(owner)
            client.post(reverse("teams:revoke", args=[team.pk, Invitation.objects.get().pk]))
        case "cut short":
            link = link[:-1]
        case "inviter deactivated":
            User.objects.filter(pk=owner.pk).update(is_active=False)
        case "inviter left":
            members.hand_over(owner, team.pk, editor.pk)
            members.leave(owner, team.pk)
    client.force_login(outsider)
    for answer in (client.post(link), Client().post(link, NEWCOMER)):
        assert (answer.status_code, answer["X-Robots-Tag"]) == (404, "noindex, nofollow")
        assert "Research" not in answer.text
    assert not {"outsider", "newcomer"} & set(roles_in(team))


def test_a_removed_member_needs_a_new_invitation_under_any_name(client, team, owner, editor, open_server):
    earlier = link_to(team)
    members.remove(owner, team.pk, editor.pk)
    client.force_login(editor)
    assert client.post(earlier).status_code == Client().post(earlier, NEWCOMER).status_code == 404
    client.post(link_to(team, Role.VIEWER))
    assert roles_in(team)["editor"] == "viewer"


def test_a_demotion_revokes_the_invitations_that_would_undo_it(client, team, owner, editor):
    as_editor, as_viewer = link_to(team, Role.EDITOR), link_to(team, Role.VIEWER)
    members.change_role(owner, team.pk, editor.pk, Role.VIEWER)
    assert (client.get(as_editor).status_code, client.get(as_viewer).status_code) == (404, 200)


def test_only_open_invitations_count_towards_the_limit(client, team, owner, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_INVITATIONS_PER_TEAM", 1)
    link_to(team)
    client.force_login(owner)
    request = reverse("teams:invite", args=[team.pk]), {"role": "viewer", "lifetime": 1}
    assert "Revoke one first" in client.post(*request).text
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(*request).context["new_link"]
