import time

import pytest

from playground.sandbox.webhooks import views, webhook

WEBHOOKS = "/v1beta/webhooks"
VALID = {"uri": "http://127.0.0.1/hook", "subscribed_events": ["interaction.completed"]}


@pytest.fixture
async def path(api):
    return f"{WEBHOOKS}/{(await api.request('POST', WEBHOOKS, json=VALID | {'name': 'Mine'})).last['id']}"


async def test_the_sdk_manages_a_webhook_from_start_to_end(google):
    webhooks = google.client.webhooks
    assert not (await webhooks.list()).webhooks
    made = await webhooks.create(name="Mine", **VALID)
    changed = await webhooks.update(id=made.id, update_mask="state", state="disabled", name="Not in the mask")
    rotated = await webhooks.rotate_signing_secret(id=made.id, revocation_behavior="revoke_previous_secrets_after_h24")
    read = await webhooks.get(id=made.id)
    await webhooks.delete(id=made.id)

    assert (made.state, changed.state, changed.name, read.new_signing_secret) == ("enabled", "disabled", "Mine", None)
    new, old = read.signing_secrets
    assert (new.truncated_secret[-4:], new.expire_time) == (rotated.secret[-5:-1], None)
    assert old.truncated_secret[-4:] == made.new_signing_secret[-5:-1]
    assert (old.expire_time - read.update_time).total_seconds() == pytest.approx(24 * 3600, abs=60)
    with pytest.raises(Exception, match="not found"):
        await webhooks.get(id=made.id)


async def test_a_delete_between_pages_skips_nothing(google):
    webhooks = google.client.webhooks
    ids = [(await webhooks.create(**VALID)).id for _ in range(5)]
    first = await webhooks.list(page_size=2)
    await webhooks.delete(id=ids[0])
    second = await webhooks.list(page_size=3, page_token=first.next_page_token)

    assert [each.id for each in first.webhooks + second.webhooks] == ids
    assert second.next_page_token is None


@pytest.mark.parametrize(
    ("method", "target", "body", "words"),
    [
        ("POST", WEBHOOKS, {"uri": VALID["uri"]}, "'subscribed_events'"),
        ("POST", WEBHOOKS, VALID | {"subscribed_events": ["interaction.cancelled"]}, "Supported values"),
        ("POST", WEBHOOKS, VALID | {"colour": 1}, "Unknown parameter"),
        ("POST", WEBHOOKS, VALID | {"name": "n" * 2049}, "'name'"),
        ("POST", WEBHOOKS, VALID | {"name": "n" * 70_000}, "payload size"),
        *(
            ("POST", WEBHOOKS, VALID | {"uri": uri}, "'uri'")
            for uri in ("", "hook", "ftp://a.test", "http://", "http://a:b@a.test", "http://a.test:x", "http://a b")
        ),
        ("GET", WEBHOOKS + "?page_size=-1", None, "page_size"),
        ("GET", WEBHOOKS + "?page_token=x", None, "page token"),
        ("PATCH", "{}?update_mask=id", {}, "'id'"),
        ("PATCH", "{}?update_mask=name,uri", {"name": "Other"}, "'uri'"),
        ("PATCH", "{}", {"subscribed_events": []}, "'subscribed_events'"),
        ("PATCH", "{}", {"state": "asleep"}, "Supported values"),
        ("POST", "{}:rotateSigningSecret", {"revocation_behavior": "never"}, "Supported values"),
        ("POST", "/v1beta/interactions", {"webhook_config": {"uris": ["hook"]}}, "webhook_config.uris"),
        ("POST", "/v1beta/interactions", {"webhook_config": {"uris": [VALID["uri"]] * 11}}, "exceed 10"),
        ("POST", "/v1beta/interactions", {"webhook_config": {"user_metadata": {"a": "b" * 70_000}}}, "user_metadata"),
    ],
)
async def test_a_bad_request_is_refused_and_changes_nothing(api, path, method, target, body, words):
    before = await api.request("GET", WEBHOOKS)
    prompt = {"model": "gemini-3.5-flash", "input": "Hi"} if "interactions" in target else {}
    answer = await api.request(method, target.format(path), json=body and body | prompt)

    assert answer.status == 400
    assert words in answer.error["message"]
    assert await api.request("GET", WEBHOOKS) == before


async def test_a_masked_field_that_is_left_out_is_cleared(api, path):
    assert "name" not in (await api.request("PATCH", f"{path}?update_mask=name", json={})).last


async def test_secrets_are_bounded_and_expire(api, path, monkeypatch):
    for _ in range(webhook.MAX_SECRETS + 1):
        await api.request("POST", f"{path}:rotateSigningSecret")
    secrets = (await api.request("GET", path)).last["signing_secrets"]
    later = time.time() + webhook.GRACE_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)

    assert len(secrets) == webhook.MAX_SECRETS
    assert (await api.request("GET", path)).last["signing_secrets"] == secrets[:1]


async def test_webhooks_are_bounded(api, path, monkeypatch):
    monkeypatch.setattr(views, "MAX_WEBHOOKS", 1)

    assert (await api.request("POST", WEBHOOKS, json=VALID)).error["code"] == "failed_precondition"


async def test_only_the_published_keys_need_no_api_key(api):
    statuses = [(await api.request("GET", path, headers={})).status for path in (WEBHOOKS, views.KEYS_PATH)]

    assert statuses == [403, 200]
