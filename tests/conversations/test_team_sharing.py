import io

import pytest
from django.template.loader import render_to_string

from playground.audit.models import Entry
from playground.conversations import team_sharing
from playground.conversations.deleting import delete_conversation
from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.files.store import store_upload
from playground.runs.models import Thread, TurnFile
from playground.teams.models import Membership, Team
from playground.teams.signals import membership_changed
from tests.support.files import image
from tests.support.shared_conversation import add_prompt, client_of


def share(client, conversation, team, access="view"):
    return client.post(f"/conversations/{conversation.pk}/team/", {"team": team.pk if team else "", "access": access})


@pytest.fixture
def closed(monkeypatch):
    user_ids = []
    monkeypatch.setattr(team_sharing, "close_sockets", user_ids.extend)
    return user_ids


@pytest.fixture
def picture(shared, owner):
    attachment = store_upload(owner, "red.png", io.BytesIO(image()))
    TurnFile.objects.create(turn=shared.prompt, attachment=attachment)
    return attachment


def test_each_change_of_sharing_is_stored_and_audited_once(shared, closed):
    for _ in range(2):
        assert "Shared with Research to edit." in share(shared.as_owner, shared.conversation, shared.team, "edit").text
    closed.clear()
    assert "No team can see" in share(shared.as_owner, shared.conversation, None, "edit").text

    assert Conversation.objects.values_list("team", "team_can_edit").get() == (None, False)
    actions = Entry.objects.filter(team_id=shared.team.pk).order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["conversation.shared_to_edit", "conversation.unshared"]
    assert closed == [shared.viewer.pk]


def test_only_a_team_of_ones_own_can_be_chosen(shared):
    refused = share(shared.as_owner, shared.conversation, Team.objects.create(name="Others"))

    assert refused.status_code == 422
    assert "no longer in that team" in refused.text
    assert Conversation.objects.get().team == shared.team


def test_a_viewer_shares_their_own_conversation_until_they_leave(shared, owner, closed):
    own = Conversation.objects.create(owner=shared.viewer, thread=Thread.objects.create(), title="Mine")
    assert "Shared with Research to view." in share(shared.as_viewer, own, shared.team).text

    Membership.objects.filter(user=shared.viewer).delete()
    membership_changed.send(Team, team=shared.team, user=shared.viewer, role=None)

    assert dict(Conversation.objects.values_list("title", "team")) == {"Mine": None, "Plans": shared.team.pk}
    assert closed == [owner.pk]


def test_the_section_says_what_members_see_or_points_to_creating_a_team(shared):
    context = {"conversation": shared.conversation}
    assert "every branch" in render_to_string("conversations/_team_share.html", context)
    Membership.objects.all().delete()
    assert "Create a team" in render_to_string("conversations/_team_share.html", context)


@pytest.mark.parametrize("ending", ["", "thumbnail/"])
def test_a_member_loads_a_turns_file_only_while_it_is_shared(shared, picture, outsider, ending):
    url = picture.get_absolute_url() + ending
    first = shared.as_viewer.get(url)
    cached = {"If-None-Match": first["ETag"]}

    assert (first.status_code, first["Cache-Control"]) == (200, "private, no-cache")
    assert shared.as_viewer.get(url, headers=cached).status_code == 304
    assert client_of(outsider).get(url).status_code == 404
    share(shared.as_owner, shared.conversation, None)
    assert shared.as_viewer.get(url, headers=cached).status_code == 404


def test_an_unsent_file_stays_its_owners(shared, owner):
    unsent = store_upload(owner, "red.png", io.BytesIO(image()))

    assert shared.as_viewer.get(unsent.get_absolute_url()).status_code == 404
    assert "red.png" not in shared.as_viewer.post("/files/chips/", {"attachments": unsent.pk}).text


def test_a_shared_image_is_reused_as_one_copy_that_outlives_the_original(
    shared, picture, django_capture_on_commit_callbacks
):
    for _ in range(2):
        chips = shared.as_viewer.post("/files/chips/", {"attachments": picture.pk}).text
    copy = Attachment.objects.get(owner=shared.viewer)
    assert f'data-copy-of="{picture.pk}"' in chips
    assert f'value="{copy.pk}"' in chips

    with django_capture_on_commit_callbacks(execute=True):
        delete_conversation(shared.conversation)
    assert shared.as_viewer.get(copy.get_absolute_url()).content == image()


def test_deleting_a_conversation_keeps_a_file_that_another_turn_holds(shared, owner, picture):
    TurnFile.objects.create(turn=add_prompt(Thread.objects.create(), None, owner), attachment=picture)
    delete_conversation(shared.conversation)

    assert shared.as_owner.get(picture.get_absolute_url()).content == image()
