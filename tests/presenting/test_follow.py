import pytest
from django.test import Client

from playground.presenting import followers, positions
from playground.presenting.followers import Follower, follower_count
from playground.presenting.positions import position_on
from playground.sharing.links import create_link
from playground.sharing.models import Link
from tests.support.shared_conversation import add_prompt, add_reply
from tests.support.upstream import chunk


@pytest.fixture
def link(shared):
    return create_link(shared.conversation, shared.reply.pk, is_public=True)


@pytest.fixture
def stand(shared, stage, link):
    def at(turn, **changes):
        said = {"show": "one", "state": "presenting", "step": turn.pk, "take": 1, "speed": 1} | changes
        return shared.as_owner.post(f"{stage}links/{link.pk}/position", said)

    return at


def test_followers_get_nothing_of_thinking_other_branches_or_later_turns(shared, owner):
    reply = add_reply(shared.prompt, chunk({"text": "PONDER", "thought": True}, "Open", finish="STOP"))
    later = add_prompt(shared.thread, reply, owner, "LATER")
    url = create_link(shared.conversation, reply.pk, is_public=True).get_absolute_url()
    step = Client().get(f"{url}steps/{reply.pk}?thinking=1").text
    assert "Open" in step
    assert "PONDER" not in step
    assert [Client().get(f"{url}steps/{turn.pk}").status_code for turn in (shared.reply, later)] == [404, 404]


def test_a_step_that_the_link_lacks_is_not_named_to_followers(shared, owner, link, stand):
    assert stand(shared.prompt).json()["is_seen"]
    assert (position_on(link.pk).shown, position_on(link.pk).next) == ([shared.prompt.pk], shared.reply.pk)
    assert not stand(add_prompt(shared.thread, shared.reply, owner)).json()["is_seen"]
    assert (position_on(link.pk).shown, position_on(link.pk).next, position_on(link.pk).count) == ([], None, 2)


def test_the_window_that_chose_the_link_last_leads(shared, stand):
    stand(shared.prompt)
    assert stand(shared.reply, show="two", takes_over=True).status_code == 200
    assert stand(shared.prompt).status_code == 409


def test_the_links_page_joins_only_while_the_presenter_is_there(shared, link, stand, monkeypatch):
    def joins():
        return 'data-show="one"' in Client().get(link.get_absolute_url()).text

    stand(shared.prompt, state="ended")
    assert not joins()
    stand(shared.prompt)
    assert joins()
    later = positions.now_ms() + positions.GONE_AFTER_MS
    monkeypatch.setattr(positions, "now_ms", lambda: later)
    assert not joins()


def test_only_working_links_to_this_branch_are_offered(shared, stage, link):
    other = create_link(shared.conversation, add_reply(shared.prompt).pk)
    expired = create_link(shared.conversation, shared.reply.pk)
    Link.objects.filter(pk=expired.pk).update(expires_at=expired.created_at)
    offered = shared.as_owner.get(f"{stage}{shared.reply.pk}/links").text
    assert [str(each.pk) in offered for each in (link, other, expired)] == [True, False, False]


def test_followers_are_counted_once_and_drop_out_when_they_leave_or_fall_silent(monkeypatch):
    now = 0
    monkeypatch.setattr(followers, "now_ms", lambda: now)
    staying, leaving, silent = (Follower("a-link") for _ in range(3))
    for follower in (staying, staying, leaving, silent):
        follower.count()
    assert follower_count("a-link") == 3
    leaving.leave()
    assert follower_count("a-link") == 2
    for now in (10_000, 20_000, 30_000):  # noqa: B007
        staying.count()
    assert follower_count("a-link") == 1
