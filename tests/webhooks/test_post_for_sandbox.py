import pytest
from asgiref.sync import async_to_sync

from playground.connections.models import AllowedHost
from playground.core.outbound import close_clients
from playground.webhooks.models import Webhook
from playground.webhooks.receive.access import own_inbox
from playground.webhooks.sandbox_post import post_for_sandbox
from tests.support.upstream import fake_upstream

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def receiver():
    with fake_upstream() as running:
        running.answer({})
        yield running


@async_to_sync
async def post(uri):
    try:
        return await post_for_sandbox(uri, {"webhook-id": "msg_1"}, b'{"type": "ping"}')
    finally:
        await close_clients()


def test_a_private_address_is_not_reached_for_an_ordinary_user(receiver, owner):
    Webhook.objects.create(owner=owner, uri=f"{receiver.url}/registered")

    assert not post(f"{receiver.url}/registered")
    assert not post(f"{receiver.url}/per-request")
    assert receiver.asked == []


def test_only_the_exact_uri_of_an_active_administrators_webhook_is_reached(receiver, administrator):
    uri = Webhook.objects.create(owner=administrator, uri=f"{receiver.url}/hook").uri

    assert [post(uri), post(f"{uri}?more"), post(receiver.url)] == [True, False, False]
    administrator.is_active = False
    administrator.save()
    assert not post(uri)
    (asked,) = receiver.asked
    assert (asked.path, asked.headers["webhook-id"], asked.body) == ("/hook", "msg_1", {"type": "ping"})


def test_an_allowed_host_is_reached_and_only_2xx_counts(receiver):
    AllowedHost.objects.create(host=receiver.url.removeprefix("http://"))
    receiver.answer({}, status=500)

    assert [post(receiver.url), post(receiver.url)] == [True, False]
    assert len(receiver.asked) == 2


def test_an_inbox_is_reached_where_this_process_listens_and_no_other_page_is(receiver, owner, settings):
    settings.LISTENING_URL = settings.PUBLIC_URL = receiver.url
    path = own_inbox(owner).path

    assert [post(receiver.url + each) for each in (f"{path}?more", "/healthz", "/webhooks/in/unknown/")] == [
        True,
        False,
        False,
    ]
    assert [asked.path for asked in receiver.asked] == [path]
