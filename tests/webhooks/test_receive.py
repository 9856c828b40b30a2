import base64
import hmac
from datetime import timedelta

import pytest
from django.utils import timezone

from playground.core import limits
from playground.gemini.signatures import new_secret, signed_headers
from playground.webhooks.models import Webhook
from tests.support.deliveries import event, signed
from tests.support.inbox_fixtures import add_run, add_secret, box  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(("ending", "age"), [("", 290), ("/", -290)])
def test_a_delivery_signed_by_the_standard_library_wakes_its_run(box, ending, age):
    run, body = add_run(box.owner, box.connection), event()
    assert box.post(body, signed(box.secret, body, age=age), box.inbox.path + ending) == 200
    stored = box.inbox.received.get()
    assert (stored.verdict, stored.webhook, stored.run, stored.body) == ("secret", box.webhook, run, body)
    assert box.woken == [run.pk]
    assert f"{run.turn.thread.conversation.get_absolute_url()}#r{run.pk}" in box.page()


@pytest.mark.parametrize("fields", [{"status": "complete"}, {"is_background": False}])
def test_only_a_running_background_run_is_woken(box, fields):
    run = add_run(box.owner, box.connection, "", **fields)
    assert box.deliver(event(f"run_{run.pk}")) == 200
    assert (box.inbox.received.get().run, box.woken) == (run, [])


@pytest.mark.parametrize(
    ("verdict", "headers_for"),
    [
        ("missing", lambda secret, body: {}),
        ("malformed", lambda secret, body: signed(secret, body) | {"webhook-timestamp": "soon"}),
        ("stale", lambda secret, body: signed(secret, body, age=310)),
        ("future", lambda secret, body: signed(secret, body, age=-310)),
        ("scheme", lambda secret, body: signed(secret, body) | {"webhook-signature": "v9,AAAA"}),
        ("unknown_secret", lambda secret, body: signed(new_secret(), body)),
        ("unknown_secret", lambda secret, body: signed(secret, body + b" ")),
        ("unknown_secret", lambda secret, body: signed(secret, body) | {"webhook-id": "msg_other"}),
    ],
)
def test_a_refused_delivery_is_kept_with_its_reason_and_changes_nothing(box, verdict, headers_for):
    add_run(box.owner, box.connection)
    assert box.post(event(), headers_for(box.secret, event())) == 401
    stored = box.inbox.received.get()
    assert (stored.verdict, stored.is_verified, stored.run, box.woken) == (verdict, False, None, [])
    assert stored.get_verdict_display() in box.page()


def test_an_old_secret_counts_until_it_expires(box):
    expiring = add_secret(box.webhook, timezone.now() + timedelta(hours=1))
    revoked = add_secret(box.webhook, timezone.now())
    both = signed_headers([revoked, box.secret], "msg_1", event(), int(timezone.now().timestamp()))
    assert [box.deliver(event(), expiring), box.deliver(event(), revoked), box.post(event(), both)] == [200, 401, 200]
    assert box.verdicts() == ["secret", "old_secret", "secret"]


def test_a_secret_that_cannot_be_read_is_not_taken_for_an_empty_one(box):
    box.webhook.secrets.update(encrypted="with a lost key")
    headers = signed(box.secret, b"", "msg_1")
    signature = hmac.digest(b"", f"msg_1.{headers['webhook-timestamp']}.".encode(), "sha256")
    assert box.post(b"", headers | {"webhook-signature": f"v1,{base64.b64encode(signature).decode()}"}) == 401


def test_a_repeat_is_acknowledged_and_a_forgery_uses_up_no_id(box):
    run = add_run(box.owner, box.connection)
    signers = [new_secret(), box.secret, box.secret, new_secret()]
    assert [box.deliver(event(), signer, message_id="msg_1") for signer in signers] == [401, 200, 200, 401]
    assert (box.verdicts(), box.woken) == (["unknown_secret", "secret", "unknown_secret"], [run.pk])


def test_another_users_secret_is_unknown_here(box, outsider):
    add_run(box.owner, box.connection)
    assert box.deliver(event(), add_secret(Webhook.objects.create(owner=outsider))) == 401
    assert (box.verdicts(), box.woken) == (["unknown_secret"], [])


@pytest.mark.parametrize("saved_id", ["v1_theirs", ""])
def test_a_delivery_about_another_users_run_on_a_shared_key_shows_nothing_of_it(box, outsider, saved_id):
    add_run(outsider, box.connection, saved_id)
    assert [box.deliver(event("v1_theirs"), age=age) for age in (0, 400)] == [200, 401]
    assert (list(box.inbox.received.values_list("body", "run")), box.woken) == ([(None, None)] * 2, [])
    assert "v1_theirs" not in box.page()
    assert "received-" not in box.page(user=outsider).replace("received-heading", "")


def test_a_key_that_nobody_shares_shows_bodies_about_work_done_elsewhere(box):
    assert box.deliver(event("v1_from_a_script")) == 200
    assert "v1_from_a_script" in box.page()


def test_refusals_neither_limit_nor_crowd_out_verified_deliveries(box, monkeypatch):
    monkeypatch.setattr(limits, "INBOX_REFUSED_PER_MINUTE", 2)
    monkeypatch.setattr(limits, "INBOX_REFUSED_KEPT", 3)
    for _ in range(3):
        assert [box.post(event(), {}) for _ in range(3)] == [401, 401, 429]
        assert box.deliver(event()) == 200
        box.inbox.received.update(received_at=timezone.now() - timedelta(hours=1))
    assert sorted(box.verdicts()) == ["missing"] * 3 + ["secret"] * 3


def test_verified_deliveries_are_bounded_but_kept_while_a_copy_could_pass(box, monkeypatch):
    monkeypatch.setattr(limits, "INBOX_VERIFIED_PER_MINUTE", 3)
    monkeypatch.setattr(limits, "INBOX_VERIFIED_KEPT", 2)
    assert [box.deliver(event(), message_id=f"msg_{n}") for n in (1, 2, 3, 4, 1)] == [200, 200, 200, 429, 200]
    assert len(box.verdicts()) == 3
    box.inbox.received.update(received_at=timezone.now() - timedelta(minutes=11))
    assert box.deliver(event(), message_id="msg_4") == 200
    assert len(box.verdicts()) == 2


def test_credentials_are_not_stored_and_headers_are_bounded(box):
    private = dict.fromkeys(["Cookie", "Authorization", "Proxy-Authorization", "X-Goog-Api-Key"], "a=private")
    padding = {f"A-{number}": "x" * 3000 for number in range(60)}
    assert box.post(event(), signed(box.secret, event()) | private | {"Items": "shown"}) == 200
    assert box.post(event(), signed(box.secret, event()) | padding) == 200
    first, second = box.inbox.received.order_by("pk")
    assert "private" not in str(first.headers)
    assert "items:</span> shown" in box.page()
    assert (len(second.headers), len(second.headers["a-0"]), "webhook-id" in second.headers) == (50, 2000, True)


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (b"", "The body is empty"),
        (b"a\0b\xff", r"a\x00b\xff"),
        (b"[" * 60_000, "[[[["),
        (b"9" * 5000, "9999"),
        (b'{"type": 1, "data": [2]}', "No event type"),
        (event("\0\ud800", "\0\ud800"), "No event type"),
        (event("run_" + "9" * 30), "run_999"),
        (event("<script>", "<script>"), "<code>&lt;script&gt;</code>"),
    ],
    ids=range(8),
)
def test_any_bytes_are_verified_and_stay_text(box, body, shown):
    assert (box.deliver(body), box.post(body, {"webhook-id": "<script>\xff"})) == (200, 401)
    assert shown in (page := box.page())
    assert "<script>" not in page


def test_an_unknown_address_and_a_deactivated_users_take_nothing(box):
    assert box.post(event(), signed(box.secret, event()), "/webhooks/in/unknown") == 404
    assert box.client.get(box.inbox.path).status_code == 405
    box.owner.is_active = False
    box.owner.save()
    assert (box.deliver(event()), box.verdicts()) == (404, [])
