import pytest

from playground.connections.models import Connection, Source
from playground.webhooks.models import Webhook
from tests.support.managed_webhooks import EVENTS, KEY, URI, Manager, remote

REFUSAL = "Only administrators may set up webhooks"


@pytest.fixture
def shared(manager, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    return manager.connect(owner=None, source=Source.ENVIRONMENT, key_variable="GEMINI_API_KEY")


@pytest.fixture
def plain(owner, upstream):
    return Manager(owner, upstream)


def allow(manager, connection, **fields):
    form = {"name": "Team", "version": "v1beta", "auth": "header", **fields}
    manager.client.post(f"/connections/{connection.pk}/", form)


def test_a_shared_key_takes_an_ordinary_users_webhook_only_while_that_is_allowed(manager, plain, shared, upstream):
    assert f'value="{shared.pk}" selected' not in plain.get("new").text
    assert REFUSAL in plain.submit(shared).text
    assert upstream.asked == []
    manager.create(shared, "wh_admin")

    allow(manager, shared, allows_webhooks="on")
    webhook = plain.create(shared)
    allow(manager, shared)
    for change in [{"uri": f"{URI}/2"}, {"events": ["batch.failed"]}]:
        assert REFUSAL in plain.post("edit", webhook.pk, **{"uri": URI, "events": EVENTS, **change}).text
    assert REFUSAL in plain.post("enable", webhook.pk).text
    assert upstream.asked == []
    upstream.answer("/webhooks/wh_1", remote(state="disabled"))
    assert "HX-Redirect" in plain.post("disable", webhook.pk)


def test_a_deactivated_users_webhook_is_unclaimed_and_can_be_taken_over(manager, plain, shared, upstream):
    Connection.objects.update(allows_webhooks=True)
    plain.create(shared)
    assert "Unclaimed" not in manager.refresh(remote())
    plain.user.is_active = False
    plain.user.save()
    assert "Unclaimed" in manager.refresh(remote())

    upstream.answer("/webhooks/wh_1", remote())
    manager.post("take_over", shared.pk, upstream_id="wh_1")
    assert Webhook.objects.get().owner == manager.user
