import json
from datetime import UTC, datetime

import httpx
import pytest
from google import genai
from google.genai import types

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.webhooks_api import EVENTS, REVOCATIONS, RemoteSecret, RemoteWebhook, WebhooksApi
from tests.support.recordings import KEY

BASE_URL, URI = "http://upstream.test/api", "https://example.com/hook"
WEBHOOK = {"id": "w1", "uri": URI, "subscribed_events": ["batch.failed"]}
CHANGES = {"name": "", "uri": URI, "subscribed_events": ["batch.failed"], "state": "disabled"}
NOT_FOUND = {"error": {"code": "not_found", "message": "Requested entity was not found."}}
CALLS = {
    "create": (("終", URI, EVENTS), {"name": "終", "uri": URI, "subscribed_events": list(EVENTS)}),
    "create unnamed": (("", URI, EVENTS[:1]), {"uri": URI, "subscribed_events": list(EVENTS[:1])}),
    "list": ((), {"page_size": 1000}),
    "get": (("w1",), {"id": "w1"}),
    "update": (("w1", CHANGES), {"id": "w1", "update_mask": "name,uri,subscribed_events,state", **CHANGES}),
    "update one": (("w1", {"state": "enabled"}), {"id": "w1", "update_mask": "state", "state": "enabled"}),
    "delete": (("w1",), {"id": "w1"}),
    "ping": (("w1",), {"id": "w1", "body": {}}),
    **{f"rotate {how}": (("w1", how), {"id": "w1", "revocation_behavior": how}) for how in REVOCATIONS},
}


class Upstream:
    """Plays its answers in turn, and the last one from then on."""

    def __init__(self, *answers, status=200):
        self.answers, self.status, self.requests = list(answers), status, []
        self.transport = httpx.MockTransport(self.answer)
        self.api = WebhooksApi(httpx.AsyncClient(transport=self.transport), Endpoint(BASE_URL, KEY))

    def answer(self, request):
        self.requests.append(request)
        return httpx.Response(self.status, json=self.answers.pop(0) if len(self.answers) > 1 else self.answers[0])


async def failure_of(call):
    with pytest.raises(UpstreamError) as raised:
        await call
    return raised.value.failure


@pytest.mark.parametrize("name", CALLS)
async def test_each_call_is_the_one_that_the_sdk_sends(name):
    upstream, call, (ours, theirs) = Upstream(WEBHOOK | {"secret": "whsec_new"}), name.split()[0], CALLS[name]
    options = types.HttpOptions(base_url=BASE_URL, api_version="v1beta", client_args={"transport": upstream.transport})
    with genai.Client(api_key=KEY, http_options=options) as client:
        getattr(client.webhooks, call.replace("rotate", "rotate_signing_secret"))(**theirs)
    await getattr(upstream.api, call)(*ours)

    expected, sent = (
        (each.method, str(each.url), each.headers["x-goog-api-key"], json.loads(each.content or "null"))
        for each in upstream.requests
    )
    assert sent == expected


async def test_a_new_webhook_is_read_and_its_secret_stays_out_of_logs():
    secrets = [{"truncated_secret": "a", "expire_time": "2027-01-01T00:00:00.123456789Z"}, {"expire_time": "never"}]
    upstream = Upstream(WEBHOOK | {"signing_secrets": secrets, "new_signing_secret": "whsec_new", "name": None})
    webhook = await upstream.api.create("", URI, EVENTS)

    read = (RemoteSecret("a", datetime(2027, 1, 1, 0, 0, 0, 123456, UTC)), RemoteSecret(""))
    assert webhook == RemoteWebhook("w1", "", URI, ("batch.failed",), "enabled", read, "whsec_new")
    assert "whsec_new" not in repr(webhook)


async def test_a_list_has_every_page():
    pages = [{"webhooks": [WEBHOOK], "next_page_token": "a&b"}, {"next_page_token": "c"}, {"webhooks": [{"id": "w2"}]}]
    upstream = Upstream(*pages)

    assert [webhook.id for webhook in await upstream.api.list()] == ["w1", "w2"]
    assert [request.url.params.get("page_token") for request in upstream.requests] == [None, "a&b", "c"]


async def test_an_empty_body_answers_a_delete_and_an_id_stays_one_segment():
    upstream = Upstream(None, status=204)
    await upstream.api.delete("../a?b")

    assert upstream.requests[0].url.raw_path == b"/api/v1beta/webhooks/..%2Fa%3Fb"


@pytest.mark.parametrize(
    ("call", "status", "answer", "kind"),
    [
        ("list", 404, {"detail": "Not Found"}, Kind.NO_WEBHOOKS),
        ("create", 404, NOT_FOUND, Kind.NO_WEBHOOKS),
        ("create", 405, None, Kind.NO_WEBHOOKS),
        ("get", 404, NOT_FOUND, Kind.GONE),
        ("delete", 404, "<title>Not Found</title>", Kind.NO_WEBHOOKS),
        ("ping", 401, {"error": {"message": f"Bad key {KEY}"}}, Kind.KEY),
        ("list", 200, {"next_page_token": "again"}, Kind.UNREADABLE),
        ("list", 200, None, Kind.UNREADABLE),
        ("get", 200, {"id": ".."}, Kind.UNREADABLE),
        (f"rotate {REVOCATIONS[0]}", 200, {}, Kind.UNREADABLE),
    ],
)
async def test_a_failure_has_its_kind_and_hides_the_key(call, status, answer, kind):
    failure = await failure_of(getattr(Upstream(answer, status=status).api, call.split()[0])(*CALLS[call][0]))

    assert failure.kind == kind
    assert KEY not in failure.message


async def test_only_usable_keys_are_read_and_the_api_key_is_not_sent_for_them():
    good = {"kty": "OKP", "crv": "Ed25519", "x": "_" * 42 + "8"}
    upstream = Upstream(
        {"keys": [{"kty": "RSA"}, good | {"crv": "X25519"}, good | {"x": "é"}, good | {"x": "AA"}, good]}
    )

    assert await upstream.api.published_keys() == [b"\xff" * 32]
    assert str(upstream.requests[0].url) == f"{BASE_URL}/.well-known/jwks.json"
    assert "x-goog-api-key" not in upstream.requests[0].headers
