from datetime import timedelta

import pytest
from django.utils import timezone

from playground.connections.models import Source
from playground.webhooks.models import Webhook
from tests.support.managed_webhooks import SECRET, Manager, remote


@pytest.fixture
def shared(manager):
    return manager.connect(owner=None, source=Source.SANDBOX)


def test_refresh_reads_every_page_and_tells_what_happened_elsewhere(manager, webhook, upstream):
    removed = manager.create(webhook.connection, "wh_2")
    upstream.answer("/webhooks?", {"webhooks": [remote("wh_3", name="Stranger")], "next_page_token": "more"})
    upstream.answer("page_token=more", {"webhooks": [remote(name="Renamed", state="disabled")]})
    page = manager.post("refresh").text
    assert all(words in page for words in ("Changed elsewhere: name, state.", "Removed elsewhere.", "Stranger"))
    assert page.count("Unclaimed") == 1

    assert "Removed elsewhere" in manager.get("list").text
    upstream.asked.clear()
    manager.post("delete", removed.pk)
    assert (Webhook.objects.get().name, upstream.asked) == ("Renamed", [])


def test_a_webhook_that_is_listed_again_has_kept_its_secret(manager, webhook):
    manager.refresh()
    assert "has it again" in manager.refresh(remote())
    assert "nothing changed elsewhere" in manager.refresh(remote())
    assert webhook.unexpired_secrets() == [SECRET]


def test_a_failed_page_marks_nothing_as_removed(manager, webhook, upstream):
    upstream.answer("/webhooks?", {"next_page_token": "more"})
    upstream.answer("page_token=more", "down", 503)
    assert "busy or failing" in manager.post("refresh").text
    assert not Webhook.objects.get().is_removed


def test_a_record_newer_than_the_list_is_left_alone(manager, webhook):
    Webhook.objects.update(updated_at=timezone.now() + timedelta(hours=1))
    assert "Removed elsewhere" not in manager.refresh()


def test_a_rotation_elsewhere_revokes_our_secret(manager, webhook):
    rotated = remote(signing_secrets=[{"truncated_secret": "whsec_...zzzz"}])
    assert "Changed elsewhere: secrets." in manager.refresh(rotated)
    assert "nothing changed elsewhere" in manager.refresh(rotated)
    assert webhook.unexpired_secrets() == []
    assert "does not have this secret" in manager.get("detail", webhook.pk).text


def test_upstream_text_stays_text(manager, webhook):
    text = "<script>\0\ud800" + "x" * 100_000
    fields = {"name": text, "uri": text, "state": text, "subscribed_events": [text]}
    fields["signing_secrets"] = [{"truncated_secret": text}]
    pages = [manager.refresh(remote(**fields), remote(text, **fields))]
    pages += [manager.get(route, webhook.pk).text for route in ("detail", "edit")]
    for page in pages:
        assert "&lt;script&gt;\ufffd\ufffd" in page
        assert "<script>" not in page
        assert len(page) < 30_000


def test_on_a_shared_connection_only_its_manager_sees_the_unclaimed(manager, shared, owner, upstream):
    member = Manager(owner, upstream)
    member.create(shared)
    listed = [remote(), remote("wh_2", name="Stranger")]
    seen_by_member, seen_by_manager = member.refresh(*listed), manager.refresh(*listed)
    assert ("Orders" in seen_by_member, "Stranger" in seen_by_member) == (True, False)
    assert ("Orders" in seen_by_manager, "Stranger" in seen_by_manager) == (False, True)

    upstream.asked.clear()
    for route in ("take_over", "delete_unclaimed"):
        assert member.post(route, shared.pk, upstream_id="wh_2").status_code == 404
        assert "has an owner" in manager.post(route, shared.pk, upstream_id="wh_1").text
    assert upstream.asked == []


def test_a_claim_holds_through_any_connection_with_the_same_address_and_key(manager, shared, owner, upstream):
    Manager(owner, upstream).create(shared)
    twin = manager.connect()
    assert "Unclaimed" not in manager.refresh(remote())
    assert "has an owner" in manager.post("delete_unclaimed", twin.pk, upstream_id="wh_1").text
    manager.connect(key="sk-another-project-0123456789")
    assert manager.refresh(remote()).count("Unclaimed") == 1


def test_an_unclaimed_webhook_is_taken_over_once_or_deleted(manager, shared, upstream):
    upstream.answer("/webhooks/wh_1", remote())
    for _ in range(2):
        manager.post("take_over", shared.pk, upstream_id="wh_1")
    assert Webhook.objects.values_list("owner", "name").get() == (manager.user.pk, "Orders")

    upstream.answer("/webhooks/wh_2", {})
    assert "Deleted" in manager.post("delete_unclaimed", shared.pk, upstream_id="wh_2").text
    assert (upstream.asked[-1].method, upstream.asked[-1].target) == ("DELETE", "/v1beta/webhooks/wh_2")
