import pytest

from playground.connections.models import AllowedHost, Source
from playground.webhooks.models import Inbox, Webhook
from playground.webhooks.receive.access import own_inbox
from tests.support.local_webhooks import attempted, make_webhook, queue_event
from tests.support.managed_webhooks import EVENTS, Manager

PRIVATE = "This address is private"


@pytest.mark.parametrize("is_local", [True, False])
def test_a_private_address_that_is_out_of_reach_is_named(manager, owner, upstream, is_local):
    plain, uri = Manager(owner, upstream), f"{upstream.url}/hook"
    sandbox = None if is_local else manager.connect(owner=None, source=Source.SANDBOX)
    assert PRIVATE in plain.submit(sandbox or "local", uri=uri).text
    assert not Webhook.objects.exists()

    webhook = make_webhook(owner, uri, is_local=is_local, connection=sandbox)
    assert PRIVATE in plain.post("edit", webhook.pk, uri=f"{uri}/2", events=EVENTS).text
    assert all(PRIVATE in plain.get(page, webhook.pk).text for page in ("detail", "edit"))
    AllowedHost.objects.create(host="127.0.0.1")
    assert PRIVATE not in plain.get("detail", webhook.pk).text


def test_a_new_inbox_address_repoints_local_webhooks_and_names_the_others(manager, webhook):
    old = f"http://testserver{own_inbox(manager.user).path}"
    Webhook.objects.update(uri=old)
    local = make_webhook(manager.user, old)
    page = manager.client.post("/webhooks/inbox/address/", follow=True).text

    inbox = Inbox.objects.get()
    local.refresh_from_db()
    assert local.uri == f"http://testserver{inbox.path}"
    assert "so edit them: Orders (Mine)." in page
    assert "This inbox address was replaced" in manager.get("detail", webhook.pk).text
    listed = manager.get("list").text
    assert ">Your inbox</a>" in listed
    assert "A retired inbox address" in listed
    assert "/webhooks/in/" not in listed


def test_a_delivery_to_a_retired_inbox_says_so(dispatcher, owner, receiver):
    own_inbox(owner).retired.create(token="old")
    delivery = queue_event(make_webhook(owner, f"{receiver.url}/webhooks/in/old/"))
    assert (attempted(delivery).fault, receiver.asked) == ("retired-inbox", [])
