import json
import uuid

import pytest

from playground.connections.models import Source
from playground.connections.server_wide import SANDBOX_ID
from playground.core import limits
from playground.gemini.webhooks_api import EVENTS as ALL_EVENTS
from playground.webhooks.models import Secret, Webhook
from tests.support.managed_webhooks import EVENTS, KEY, SECRET, URI, remote

SHOWN = {"name": "Orders", "uri": URI, "events": EVENTS}
SHOWN |= {f"initial-{name}": value for name, value in SHOWN.items()}


def test_a_new_secret_is_stored_encrypted_and_shown_once(manager, upstream, caplog):
    upstream.answer("/webhooks", remote(new_signing_secret=SECRET))
    answer = manager.submit(manager.connect(), events=ALL_EVENTS)
    assert json.loads(upstream.asked[0].body) == {"name": "Orders", "uri": URI, "subscribed_events": [*ALL_EVENTS]}
    assert Webhook.objects.get().unexpired_secrets() == [SECRET]
    kept = [answer.serialize(), answer.cookies, dict(manager.client.session), caplog.text, [*Secret.objects.values()]]
    assert SECRET not in str(kept)

    address = answer["HX-Redirect"]
    manager.client.head(address)
    assert SECRET not in manager.client.get(address, headers={"Sec-Purpose": "prefetch"}).text
    first = manager.client.get(address)
    assert SECRET in first.text
    assert "no-store" in first["Cache-Control"]
    assert SECRET not in manager.client.get(address).text


def test_a_form_sent_twice_makes_one_webhook_unless_it_was_changed(manager):
    submission = uuid.uuid4()
    places = [manager.submit("local", submission=submission, name=name)["HX-Redirect"] for name in "aab"]
    assert places[0] == places[1] != places[2]
    assert Webhook.objects.count() == 2


def test_the_default_deliverer_is_the_default_connection_else_the_sandbox(manager):
    manager.connect(id=SANDBOX_ID, owner=None, source=Source.SANDBOX)
    assert f'value="{SANDBOX_ID}" selected' in manager.get("new").text
    mine = manager.connect()
    assert f'value="{mine.pk}" selected' in manager.get("new").text


@pytest.mark.parametrize("typed", [f"  {URI}\n", f"“{URI}”", "receiver.test/in", f"{URI}#top", f"\u200b{URI}"])
def test_a_pasted_uri_is_made_clean(manager, typed):
    manager.submit("local", uri=typed)
    assert Webhook.objects.get().uri == URI


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"uri": ""}, "Enter the address"),
        ({"uri": "ftp://receiver.test"}, "http or https"),
        ({"uri": "javascript:alert(1)"}, "http or https"),
        ({"uri": "https://ada:pw@receiver.test"}, "no user name or password"),
        ({"uri": f"{URI}/{'a' * 2000}"}, "at most 2000"),
        ({"uri": f"{URI}/{'é' * 500}"}, "at most 2000"),
        ({"events": []}, "Choose an event"),
        ({"events": ["interaction.cancelled"]}, "valid choice"),
        ({"events": ["batch.failed", *EVENTS]}, "not batch.failed"),
    ],
)
def test_bad_input_is_named_and_the_form_is_kept(manager, fields, complaint):
    page = manager.submit("local", **fields).text
    assert complaint in page
    assert 'value="Orders"' in page
    assert not Webhook.objects.exists()


def test_a_connection_of_another_user_cannot_deliver(manager, outsider, upstream):
    assert "That connection is gone" in manager.submit(manager.connect(owner=outsider)).text
    assert upstream.asked == []


@pytest.mark.parametrize(
    ("status", "words"),
    [(404, "Use “This playground”"), (401, "key was refused"), (503, "Try again later"), (400, "request was refused")],
)
def test_an_upstream_failure_keeps_the_form_and_stores_nothing(manager, upstream, status, words):
    upstream.answer("/webhooks", {"error": {"code": status, "message": f"<b>\0\ud800 {KEY}"}}, status)
    page = manager.submit(manager.connect()).text
    assert words in page
    assert f'value="{URI}"' in page
    assert not any(text in page for text in (KEY, "<b>", "\0"))
    assert not Webhook.objects.exists()


def test_webhooks_past_the_limit_are_refused_before_any_call(manager, webhook, upstream, monkeypatch):
    monkeypatch.setattr(limits, "WEBHOOKS_PER_USER", 1)
    assert "which is the limit" in manager.submit(webhook.connection).text
    assert upstream.asked == []


@pytest.mark.parametrize(
    ("fields", "sent"),
    [
        ({"name": ""}, {"name": ""}),
        ({"uri": f"{URI}/2"}, {"uri": f"{URI}/2"}),
        ({"name": "New", "events": ["batch.failed"]}, {"name": "New", "subscribed_events": ["batch.failed"]}),
    ],
)
def test_an_update_masks_only_what_changed(manager, webhook, upstream, fields, sent):
    upstream.answer("/webhooks/wh_1", remote(**sent))
    manager.post("edit", webhook.pk, **SHOWN | fields)
    [asked] = upstream.asked
    assert (asked.method, asked.target) == ("PATCH", f"/v1beta/webhooks/wh_1?update_mask={'%2C'.join(sent)}")
    assert json.loads(asked.body) == sent
    assert Webhook.objects.values(*fields).get() == fields


def test_saving_an_untouched_form_calls_nothing_however_odd_the_webhook(manager, webhook, upstream):
    events = ["future.event", *EVENTS]
    manager.refresh(
        remote(name=" two\nlines " + "x" * 5000, uri="gopher://ada@receiver.test", subscribed_events=events)
    )
    webhook.refresh_from_db()
    upstream.asked.clear()
    assert "HX-Redirect" in manager.post("edit", webhook.pk, name=webhook.name, uri=webhook.uri, events=events[::-1])
    assert upstream.asked == []


def test_a_failed_update_keeps_the_record_and_the_form(manager, webhook, upstream):
    upstream.answer("/webhooks", "down", 503)
    assert 'value="New"' in manager.post("edit", webhook.pk, name="New", uri=URI, events=EVENTS).text
    assert Webhook.objects.get().name == "Orders"


def test_an_edit_leaves_alone_what_another_tab_changed(manager):
    webhook = manager.create("local")
    page = manager.get("edit", webhook.pk).text
    assert all(f'name="{name}"' in page for name in SHOWN)
    manager.post("edit", webhook.pk, **SHOWN | {"uri": f"{URI}/2", "events": ["interaction.failed"]})
    manager.post("edit", webhook.pk, **SHOWN | {"name": "New"})
    assert Webhook.objects.values_list("name", "uri", "events").get() == ("New", f"{URI}/2", ["interaction.failed"])
