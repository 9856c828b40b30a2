from datetime import timedelta

from django.utils import timezone

from playground.conversations.listing import PAGE_SIZE, list_context
from playground.conversations.models import Conversation, Shelf, Shelving
from playground.conversations.trash import KEPT_FOR, purge_some
from playground.core import limits
from playground.core.secrets import encrypt
from playground.runs.models import Thread, Turn
from playground.sharing.access import hash_of
from playground.sharing.models import Link


def post(client, conversation, action, **data):
    return client.post(f"/conversations/{conversation.pk}/{action}/", data, follow=True)


def another(owner, title, **fields):
    return Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title=title, **fields)


def listed(user):
    return [(entry["heading"], entry["title"]) for entry in list_context(user, None)["entries"]]


def test_each_person_pins_and_archives_for_themselves(shared, owner, monkeypatch):
    newer = another(owner, "Newer")
    post(shared.as_owner, shared.conversation, "shelve", shelf="pinned")
    assert "Plans" in post(shared.as_viewer, shared.conversation, "shelve", shelf="archived").text
    assert (listed(owner), listed(shared.viewer)) == ([("Pinned", "Plans"), ("Today", "Newer")], [])
    post(shared.as_viewer, shared.conversation, "shelve")
    assert listed(shared.viewer) == [("Today", "Plans")]
    monkeypatch.setattr(limits, "PINS", 1)
    assert "Unpin one first" in post(shared.as_owner, newer, "shelve", shelf="pinned").text


def test_the_trash_ends_all_access_and_restoring_says_what_comes_back(shared, owner):
    conversation, token = shared.conversation, "t" * 43
    link = Link.objects.create(
        conversation=conversation, tip=shared.reply, token_hash=hash_of(token), encrypted_token=encrypt(token)
    )
    paths = [conversation.get_absolute_url(), f"/runs/{shared.reply.pk}/text/0/", link.get_absolute_url()]

    def answers():
        return {client.get(path).status_code for client in (shared.as_owner, shared.as_viewer) for path in paths}

    assert "Undo shares it again" in post(shared.as_owner, conversation, "delete").text
    assert (answers(), listed(owner), listed(shared.viewer)) == ({404}, [], [])
    assert "Plans" not in shared.as_viewer.get("/conversations/trash/").text
    page = shared.as_owner.get("/conversations/trash/").text
    assert "Restoring shares it with Research again" in page
    assert "Restoring makes its link work again" in page
    assert "shared with Research again. Its links work again" in post(shared.as_owner, conversation, "restore").text
    assert answers() == {200}


def test_only_what_is_in_ones_own_trash_is_deleted_for_good(shared, owner):
    now = timezone.now()
    another(owner, "Expired", trashed_at=now - KEPT_FOR - timedelta(minutes=1))
    another(owner, "Recent", trashed_at=now - KEPT_FOR + timedelta(minutes=1))
    another(shared.viewer, "Theirs", trashed_at=now)
    assert post(shared.as_owner, shared.conversation, "destroy").status_code == 404
    purge_some()
    assert {each.title for each in Conversation.objects.all()} == {"Plans", "Recent", "Theirs"}
    post(shared.as_owner, shared.conversation, "delete")
    shared.as_owner.post("/conversations/trash/empty/")
    assert Conversation.objects.get().title == "Theirs"
    assert not Turn.objects.exists()


def test_the_archive_and_the_trash_are_paged(shared, owner):
    for _ in range(PAGE_SIZE + 2):
        another(owner, "Put away", trashed_at=timezone.now())
        Shelving.objects.create(user=owner, conversation=another(owner, "Put away"), shelf=Shelf.ARCHIVED)
    for path in ("/conversations/archived/", "/conversations/trash/"):
        counts = [shared.as_owner.get(path, {"page": page}).text.count("Put away") for page in ("x", 2)]
        assert counts == [PAGE_SIZE, 2]
