import asyncio

import httpx
import pytest
from asgiref.sync import async_to_sync
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from playground.core import outbound
from playground.gemini.endpoint import Endpoint
from playground.gemini.webhooks_api import WebhooksApi
from playground.runs.models import Run
from playground.webhooks.receive import judging, keys, subjects
from playground.webhooks.receive.incoming import Incoming
from tests.support.deliveries import event, key_set, signed
from tests.support.inbox_fixtures import add_run, box  # noqa: F401
from tests.support.upstream import PAUSE, fake_upstream

# ruff: noqa: F811

OLD, NEW, FORGED = (Ed25519PrivateKey.generate() for _ in range(3))


@pytest.fixture
def upstream(box):
    with fake_upstream() as running:
        box.connection.base_url = running.url
        box.connection.set_key("a-key-that-is-not-needed")
        box.connection.save()
        yield running
    keys._published.clear()
    async_to_sync(outbound.close_clients)()


def test_keys_are_cached_and_a_rotation_is_found_by_one_refresh(box, upstream, monkeypatch):
    run = add_run(box.owner, box.connection)
    upstream.answer(key_set(OLD))
    assert [box.deliver(event(), key) for key in (OLD, OLD, NEW, FORGED)] == [200, 200, 401, 401]
    assert [asked.path for asked in upstream.asked] == ["/.well-known/jwks.json"]
    assert "a-key-that-is-not-needed" not in str(upstream.asked[0].headers)

    upstream.answer(key_set(NEW))
    with monkeypatch.context() as later:
        later.setattr(keys, "BETWEEN_FETCHES_SECONDS", 0)
        assert [box.deliver(event(), NEW) for _ in range(2)] == [200, 200]
    assert (box.deliver(event(), OLD), len(upstream.asked), box.woken) == (401, 2, [run.pk] * 4)


def test_a_withdrawn_key_is_not_trusted_for_ever(box, upstream, monkeypatch):
    monkeypatch.setattr(keys, "BETWEEN_FETCHES_SECONDS", 0)
    monkeypatch.setattr(keys, "TRUSTED_SECONDS", 0)
    add_run(box.owner, box.connection)
    upstream.answer(key_set(OLD))
    upstream.answer(key_set(NEW))
    assert [box.deliver(event(), OLD) for _ in range(2)] == [200, 401]


@pytest.mark.parametrize("hangs", [False, True])
def test_keys_that_cannot_be_fetched_ask_the_sender_to_try_again(box, upstream, monkeypatch, caplog, hangs):
    add_run(box.owner, box.connection)
    with monkeypatch.context() as impatient:
        impatient.setattr(keys, "FETCH_SECONDS", 0.5 if hangs else 30)
        upstream.stream(PAUSE) if hangs else upstream.answer(b"down", 500)
        assert [box.deliver(event(), OLD, message_id="msg_1") for _ in range(2)] == [503, 503]
    assert (len(upstream.asked), box.woken) == (1, [])
    assert box.inbox.token not in caplog.text
    monkeypatch.setattr(keys, "BETWEEN_FETCHES_SECONDS", 0)
    upstream.answer(key_set(OLD))
    assert box.deliver(event(), OLD, message_id="msg_1") == 200
    assert box.verdicts() == ["no_keys", "no_keys", "key"]


def test_a_genuine_signature_about_anyone_elses_run_is_not_ours(box, upstream, outsider):
    add_run(box.owner, box.connection)
    add_run(outsider, box.connection, "v1_theirs")
    assert [box.deliver(event(subject), OLD) for subject in ("v1_theirs", "v1_strangers", "")] == [401] * 3
    assert (box.verdicts(), box.woken, upstream.asked) == (["unknown_run"] * 3, [], [])
    assert "v1_theirs" not in box.page()


@pytest.mark.parametrize("by_key", [True, False])
def test_a_delivery_waits_for_the_id_that_is_about_to_be_saved(box, upstream, monkeypatch, by_key):
    run = add_run(box.owner, box.connection, "")

    async def wait_while_it_is_saved(*arguments):
        saving = Run.objects.aupdate(upstream_id="v1_a")
        return (await asyncio.gather(subjects.wait_for_run(*arguments), saving))[0]

    monkeypatch.setattr(judging, "wait_for_run", wait_while_it_is_saved)
    upstream.answer(key_set(OLD))
    assert (box.deliver(event(), OLD if by_key else box.secret), box.woken) == (200, [run.pk])


def test_a_delivery_that_is_much_too_early_is_asked_for_again(box, upstream, monkeypatch):
    monkeypatch.setattr(subjects, "BETWEEN_LOOKS_SECONDS", 0)
    add_run(box.owner, box.connection, "")
    upstream.answer(key_set(OLD))
    assert [box.deliver(event(), key, message_id="msg_1") for key in (FORGED, OLD)] == [401, 503]
    Run.objects.update(upstream_id="v1_a")
    assert box.deliver(event(), OLD, message_id="msg_1") == 200
    assert box.verdicts() == ["unknown_run", "early", "key"]


async def test_a_flood_of_forgeries_causes_one_fetch_even_if_its_first_sender_hangs_up():
    fetches, asked, may_answer = [], asyncio.Event(), asyncio.Event()

    async def publish(request):
        fetches.append(request)
        asked.set()
        await may_answer.wait()
        return httpx.Response(200, json=key_set(OLD))

    def check(key):
        return published.have_signed(Incoming(signed(key, event()), event(), "", ""), api)

    published = keys.PublishedKeys()
    api = WebhooksApi(httpx.AsyncClient(transport=httpx.MockTransport(publish)), Endpoint("http://up.test", "", "v1"))
    first = asyncio.create_task(check(FORGED))
    await asked.wait()
    first.cancel()
    flood = asyncio.gather(*map(check, [FORGED] * 50 + [OLD]))
    may_answer.set()
    assert (await flood, len(fetches)) == ([False] * 50 + [True], 1)
