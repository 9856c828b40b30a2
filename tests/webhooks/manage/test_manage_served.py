"""What only a real server shows: requests that overlap, and a browser that hangs up."""

import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.managed_webhooks import EVENTS, KEY, SECRET, URI, remote


@pytest.fixture
def form(server, username, upstream):
    with server.signed_in(username) as client:
        connection = {"name": username, "base_url": upstream.url, "key": KEY, "version": "v1beta", "auth": "header"}
        client.post("/connections/new/", data=connection)
    [(id,)] = server.sql("SELECT id FROM connections_connection WHERE name = ?", username)
    upstream.answer("/webhooks", remote(new_signing_secret=SECRET))
    return {"name": "Orders", "uri": URI, "events": EVENTS, "deliverer": uuid.UUID(id), "submission": uuid.uuid4()}


def test_overlapping_submissions_make_one_webhook(server, username, upstream, form):
    upstream.before_answering = lambda: time.sleep(0.3)
    with server.signed_in(username) as client, ThreadPoolExecutor() as pool:
        places = set(pool.map(lambda _: client.post("/webhooks/new/", data=form).headers["Location"], range(3)))
    assert (len(places), len(upstream.asked)) == (1, 1)


def test_a_secret_survives_a_browser_that_hangs_up(server, username, upstream, form):
    release = threading.Event()
    upstream.before_answering = lambda: release.wait(30)
    with server.signed_in(username) as client:
        while not upstream.asked:
            with pytest.raises(httpx.ReadTimeout):
                client.post("/webhooks/new/", data=form, timeout=httpx.Timeout(30, read=0.5))
        # By the time that this is answered, the server has noticed the hang-up.
        client.get("/webhooks/")
        release.set()
        assert SECRET in client.post("/webhooks/new/", data=form, follow_redirects=True).text
    assert len(upstream.asked) == 1
