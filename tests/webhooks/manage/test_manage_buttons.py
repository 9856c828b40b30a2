import json
from datetime import timedelta

import pytest
from django.utils import timezone

from playground.core import limits
from playground.gemini.webhooks_api import REVOCATIONS
from playground.webhooks.models import Secret, State, Webhook
from tests.support.managed_webhooks import EVENTS, NEXT_SECRET, NOT_FOUND, SECRET, URI, Manager, remote

LATER, AT_ONCE = REVOCATIONS
BUTTONS = ["fetch", "enable", "disable", "ping", "rotate", "delete"]


def stored():
    return [*Webhook.objects.values(), *Secret.objects.values()]


@pytest.mark.parametrize(("revocation", "valid"), [(LATER, [NEXT_SECRET, SECRET]), (AT_ONCE, [NEXT_SECRET])])
def test_a_rotated_secret_is_kept_although_the_next_call_fails(manager, webhook, upstream, revocation, valid):
    upstream.answer("/webhooks", "down", 503)
    upstream.answer(":rotateSigningSecret", {"secret": NEXT_SECRET})
    manager.post("rotate", webhook.pk, revocation=revocation)
    assert json.loads(upstream.asked[0].body) == {"revocation_behavior": revocation}
    assert webhook.unexpired_secrets() == valid
    assert NEXT_SECRET in manager.get("detail", webhook.pk).text
    again = manager.get("detail", webhook.pk).text
    assert NEXT_SECRET not in again
    assert SECRET not in again


def test_the_upstream_sets_the_expiry_of_an_old_secret(manager, webhook, upstream):
    old = {"truncated_secret": f"...{SECRET[-4:]}", "expire_time": "2999-05-06T07:08:00Z"}
    upstream.answer("/webhooks", remote(signing_secrets=[old, {"truncated_secret": f"****{NEXT_SECRET[-4:]}"}]))
    upstream.answer(":rotateSigningSecret", {"secret": NEXT_SECRET})
    manager.post("rotate", webhook.pk, revocation=LATER)
    assert "Expires 6 May 2999, 07:08 UTC" in manager.get("detail", webhook.pk).text
    assert webhook.secrets.count() == 2


@pytest.mark.parametrize("listed", [f"{SECRET[:9]}…", "fingerprint-7"])
def test_a_stale_or_strange_list_neither_revives_nor_revokes_a_secret(manager, webhook, upstream, listed):
    upstream.answer("/webhooks", remote(signing_secrets=[{"truncated_secret": listed}]))
    upstream.answer(":rotateSigningSecret", {"secret": NEXT_SECRET})
    manager.post("rotate", webhook.pk, revocation=AT_ONCE)
    assert webhook.unexpired_secrets() == [NEXT_SECRET]


def test_valid_secrets_are_bounded_but_can_always_be_revoked(manager):
    webhook = manager.create("local")
    for _ in range(limits.SECRETS_PER_WEBHOOK):
        answer = manager.post("rotate", webhook.pk, revocation=LATER)
    assert "which is the limit" in answer.text
    assert len(set(webhook.unexpired_secrets())) == limits.SECRETS_PER_WEBHOOK
    manager.post("rotate", webhook.pk, revocation=AT_ONCE)
    assert len(webhook.unexpired_secrets()) == 1


def test_an_unreadable_secret_is_left_out_and_explained(manager, webhook):
    webhook.secrets.update(encrypted="made-with-another-key")
    assert webhook.unexpired_secrets() == []
    assert "does not have this secret" in manager.get("detail", webhook.pk).text


def test_one_disabled_after_failures_can_be_enabled_again(manager, webhook, upstream):
    upstream.answer("/webhooks/wh_1", remote(state=State.FAILED))
    manager.post("fetch", webhook.pk)
    assert "Enable again" in manager.get("detail", webhook.pk).text
    assert "Enable again" in manager.get("list").text
    upstream.answer("/webhooks/wh_1", remote(state="enabled"))
    manager.post("enable", webhook.pk)
    assert upstream.asked[-1].target.endswith("?update_mask=state")
    assert Webhook.objects.get().state == State.ENABLED


@pytest.mark.parametrize("button", BUTTONS)
def test_an_upstream_failure_changes_no_record(manager, webhook, upstream, button):
    before = stored()
    upstream.answer("/webhooks", "down", 503)
    assert "busy or failing" in manager.post(button, webhook.pk, revocation=AT_ONCE).text
    assert stored() == before


def test_one_that_is_already_gone_upstream_can_be_deleted(manager, webhook, upstream):
    upstream.answer("/webhooks/wh_1", NOT_FOUND, 404)
    assert "no longer has this webhook" in manager.post("ping", webhook.pk).text
    manager.post("delete", webhook.pk)
    assert stored() == []


def test_one_whose_connection_was_deleted_can_only_be_deleted(manager, webhook, upstream):
    webhook.connection.delete()
    assert "Its connection is gone" in manager.get("detail", webhook.pk).text
    assert "can no longer be changed" in manager.post("rotate", webhook.pk, revocation=LATER).text
    manager.post("delete", webhook.pk)
    assert (stored(), upstream.asked) == ([], [])


def test_a_local_webhook_is_pinged_disabled_and_resumed_at_a_new_uri(manager):
    webhook = manager.create("local")
    manager.post("ping", webhook.pk)
    webhook.deliveries.update(due_at=timezone.now() + timedelta(hours=1))
    manager.post("edit", webhook.pk, name="Orders", uri=f"{URI}/2", events=[*EVENTS, "interaction.failed"])
    assert webhook.deliveries.get().due_at <= timezone.now()
    manager.post("disable", webhook.pk)
    webhook.refresh_from_db()
    assert (webhook.state, webhook.uri, len(webhook.events)) == (State.DISABLED, f"{URI}/2", 2)


def test_nobody_else_sees_or_changes_a_webhook_not_even_an_administrator(manager, owner, upstream):
    webhook = Manager(owner, upstream).create("local")
    before = stored()
    answers = [manager.get("detail", webhook.pk), manager.get("edit", webhook.pk)]
    answers += [manager.post(route, webhook.pk, revocation=AT_ONCE) for route in [*BUTTONS, "edit"]]
    assert {answer.status_code for answer in answers} == {404}
    assert "Orders" not in manager.get("list").text
    assert stored() == before


def test_the_list_needs_no_more_queries_as_it_grows(manager, webhook, django_assert_max_num_queries):
    with django_assert_max_num_queries(20) as few:
        manager.get("list")
    budget = len(few)
    for number in range(3):
        manager.create(manager.connect(), f"wh_more_{number}")
    with django_assert_max_num_queries(budget):
        assert manager.get("list").text.count("Orders") == 4
