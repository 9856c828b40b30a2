import pytest
from asgiref.sync import async_to_sync

from playground.connections.models import AllowedHost, Connection, Source
from playground.connections.server_wide import SANDBOX_ID
from playground.core.outbound import close_clients
from playground.sandbox.webhooks.posting import Parcel, Posted
from playground.webhooks.models import Webhook
from playground.webhooks.receive.access import own_inbox
from playground.webhooks.sandbox_post import post_for_sandbox
from tests.support.inbox_fixtures import add_run
from tests.support.upstream import fake_upstream

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("claims")]
DONE, FAILED, NOT_YET = Posted


@pytest.fixture
def receiver():
    with fake_upstream() as running:
        running.answer({})
        yield running


@pytest.fixture
def sandbox():
    return Connection.objects.create(id=SANDBOX_ID, source=Source.SANDBOX)


@pytest.fixture
def claims(sandbox, owner, administrator):
    for user, name in [(owner, "plain"), (administrator, "admin")]:
        Webhook.objects.create(owner=user, connection=sandbox, upstream_id=f"wh_{name}")
        add_run(user, sandbox, f"v1_{name}")


@async_to_sync
async def post(uri, webhook_id="wh_plain", interaction_id=""):
    try:
        parcel = Parcel(uri, {"webhook-id": "msg_1"}, b'{"type": "ping"}', webhook_id, interaction_id)
        return await post_for_sandbox(parcel)
    finally:
        await close_clients()


def test_a_webhook_hears_only_of_the_runs_of_its_active_owner(receiver, owner):
    AllowedHost.objects.create(host=receiver.url.removeprefix("http://"))

    assert post(receiver.url, "wh_plain", "v1_admin") is DONE
    assert post(receiver.url, "wh_unclaimed", "v1_plain") is DONE
    assert post(receiver.url, "wh_plain", "v1_unsaved") is NOT_YET
    assert receiver.asked == []
    assert post(receiver.url, "wh_plain", "v1_plain") is DONE
    owner.is_active = False
    owner.save()
    assert post(receiver.url, "wh_plain", "v1_plain") is DONE
    (asked,) = receiver.asked
    assert (asked.headers["webhook-id"], asked.body) == ("msg_1", {"type": "ping"})


def test_a_private_address_is_judged_by_the_owner_of_the_webhook_or_run(receiver):
    Webhook.objects.update(uri=receiver.url)
    receiver.answer({})

    assert [post(receiver.url, "wh_plain"), post(receiver.url, "", "v1_plain")] == [FAILED, FAILED]
    assert receiver.asked == []
    assert [post(receiver.url, "wh_admin"), post(f"{receiver.url}/once", "", "v1_admin")] == [DONE, DONE]
    assert [asked.path for asked in receiver.asked] == ["/", "/once"]


def test_an_allowed_host_is_reached_and_only_2xx_counts(receiver):
    AllowedHost.objects.create(host=receiver.url.removeprefix("http://"))
    receiver.answer({}, status=500)

    assert [post(receiver.url), post(receiver.url)] == [DONE, FAILED]
    assert len(receiver.asked) == 2


def test_an_inbox_is_reached_where_this_process_listens_and_no_other_page_is(receiver, owner, settings):
    settings.LISTENING_URL = settings.PUBLIC_URL = receiver.url
    path = own_inbox(owner).path

    assert [post(receiver.url + each) for each in (f"{path}?more", "/healthz", "/webhooks/in/unknown/")] == [
        DONE,
        FAILED,
        FAILED,
    ]
    assert [asked.path for asked in receiver.asked] == [path]
