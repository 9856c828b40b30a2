import logging
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from playground.accounts.models import ServerPolicy
from playground.audit.models import Entry
from playground.core import limits
from playground.core.logs import DiscreetFormatter
from playground.sharing import branch
from playground.sharing.links import create_link
from playground.sharing.models import Link


def test_a_link_needs_sign_in_unless_it_is_public_and_that_is_allowed(talk, client, outsider):
    tip = talk.ask("Hello")
    private = create_link(talk.conversation, tip.pk).get_absolute_url()
    public = create_link(talk.conversation, tip.pk, is_public=True).get_absolute_url()
    page = client.get(public)
    assert (page.status_code, client.get(private).status_code) == (200, 302)
    assert "noindex" in page["X-Robots-Tag"]
    assert page["Referrer-Policy"] == "same-origin"
    assert "owner" not in page.text

    ServerPolicy.objects.create(pk=1, public_links_allowed=False)
    assert client.get(public).status_code == 302
    client.force_login(outsider)
    assert [client.get(url).status_code for url in (public, private)] == [200, 200]
    client.force_login(talk.owner)
    assert "turned public links off" in client.post(talk.dialog(tip), {"audience": "anyone"}).text
    assert Link.objects.count() == 2


def test_an_expired_link_and_a_deactivated_owners_look_like_none(talk, client):
    tip = talk.ask("Hello")
    expired, orphaned = (
        create_link(talk.conversation, tip.pk, is_public=True, expires_at=timezone.now() + timedelta(hours=hours))
        for hours in (-1, 1)
    )
    absent = client.get("/s/none/")
    assert absent.status_code == 404
    assert client.get(expired.get_absolute_url()).text == absent.text
    assert client.get(orphaned.get_absolute_url()).status_code == 200
    talk.owner.is_active = False
    talk.owner.save()
    assert client.get(orphaned.get_absolute_url()).text == absent.text


def test_the_token_can_be_copied_again_but_is_in_no_row_or_log(talk, client, monkeypatch):
    tip = talk.ask("Hello")
    client.force_login(talk.owner)
    token = re.search(r"/s/([\w-]{32})/", client.post(talk.dialog(tip)).text)[1]
    assert token in client.get(talk.dialog(tip)).text
    assert client.get(f"/links/{Link.objects.get().pk}/qr/").text.startswith("<svg")
    assert token not in str([*Link.objects.values(), *Entry.objects.values()])
    assert token not in DiscreetFormatter().format(logging.makeLogRecord({"msg": f"Error: /s/{token}/download"}))
    monkeypatch.setattr(limits, "LINKS_PER_CONVERSATION", 1)
    assert "Revoke one first" in client.post(talk.dialog(tip)).text


def test_a_snapshot_keeps_its_title_and_the_instructions_that_it_ran_with(talk, client):
    tip = talk.ask("Two", talk.ask("One", system_instruction="Be brief"), system_instruction="Be kind")
    link = create_link(talk.conversation, tip.pk, is_public=True, shows_instruction=True)
    talk.conversation.title = "Renamed"
    talk.ask("Later", tip, system_instruction="Be rude")
    page = client.get(link.get_absolute_url()).text
    assert re.search("Be brief.*from reply 2 on.*Be kind", page, re.S)
    assert not re.search("Renamed|Later|Be rude", page)


def test_the_preview_has_the_turns_of_the_link_and_follows_the_ticks(talk, client):
    tip = talk.ask("One", system_instruction="Be brief")
    client.force_login(talk.owner)
    pages = [f"{talk.dialog(tip)}plain/", create_link(talk.conversation, tip.pk).get_absolute_url()]
    previewed, shared = (re.search(r'<div id="instructions">.*</article>', client.get(url).text, re.S) for url in pages)
    assert previewed[0] == shared[0]
    assert "Be brief" not in previewed[0]
    assert "Be brief" in client.get(pages[0], {"shows_instruction": "on"}).text


def test_a_long_branch_comes_a_page_at_a_time_and_no_other_does(talk, client, monkeypatch):
    monkeypatch.setattr(branch, "PAGE_TURNS", 2)
    first = talk.ask("One")
    hidden = talk.ask("Hidden", first)
    url = create_link(talk.conversation, talk.ask("Two", first).pk, is_public=True, title="T").get_absolute_url()
    page = client.get(url).text
    assert "One" not in page
    assert "One" in client.get(url + re.search(r"earlier/\d+", page)[0]).text
    assert client.get(f"{url}earlier/{hidden.pk}").status_code == 404


@pytest.mark.parametrize(("status", "follows"), [("failed", True), ("stopped", True), ("complete", False)])
def test_a_live_link_follows_a_retry_only_of_an_unfinished_reply(talk, status, follows):
    tip = talk.ask("One", status=status)
    link = create_link(talk.conversation, tip.pk, is_live=True)
    again = talk.answer(tip.turn.parent)
    link.refresh_from_db()
    assert link.tip_id == (again if follows else tip).pk


def test_a_live_link_follows_the_next_prompt_but_no_edit_or_other_branch(talk):
    first = talk.ask("One")
    link = create_link(talk.conversation, first.pk, is_live=True)
    second = talk.ask("Two", first)
    behind = create_link(talk.conversation, first.pk, is_live=True)
    talk.answer(second.turn.parent)
    talk.ask("After the edit", talk.ask("Two, edited", first))
    talk.ask("One, edited")
    assert dict(Link.objects.values_list("pk", "tip")) == {link.pk: second.pk, behind.pk: first.pk}
