"""Receivers that are out of bounds, broken or slow."""

import socketserver
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import pytest

from playground.connections.models import AllowedHost
from playground.core import limits
from playground.webhooks.deliver import claiming
from playground.webhooks.deliver.claiming import claim_due
from tests.support.local_webhooks import attempted, make_due, make_webhook, queue_event
from tests.support.server import free_port
from tests.support.workbench import eventually


@contextmanager
def dripping(start, drop=b""):
    """The URL of a server that sends `start`, and then `drop` again and again until it is hung up on."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            with suppress(OSError):
                self.request.sendall(start)
                while drop:
                    self.request.sendall(drop)
                    time.sleep(0.02)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_ordinary_user_reaches_loopback_only_once_the_host_is_allowed(dispatcher, owner, receiver, host):
    delivery = queue_event(make_webhook(owner, f"http://{host}:{receiver.server_port}/hook"))
    assert (attempted(delivery).fault, receiver.asked) == ("private-address", [])

    AllowedHost.objects.create(host=f"{host}:{receiver.server_port}")
    make_due(delivery)
    assert attempted(delivery, 2).status == 200


def test_a_redirect_is_a_failure_and_is_not_followed(dispatcher, administrator, receiver):
    receiver.answer("/old", "", 307, {"Location": f"{receiver.url}/new"})
    delivery = queue_event(make_webhook(administrator, f"{receiver.url}/old"))

    assert (attempted(delivery).status, delivery.stage) == (307, "waiting")
    assert [asked.target for asked in receiver.asked] == ["/old"]


def test_headers_that_never_end_meet_the_deadline(dispatcher, administrator, monkeypatch):
    monkeypatch.setattr(limits, "DELIVERY_SECONDS", 0.3)
    with dripping(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a") as url:
        assert attempted(queue_event(make_webhook(administrator, url))).fault == "timeout"


def test_a_body_that_never_ends_is_not_waited_for(dispatcher, administrator):
    with dripping(b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 1000) as url:
        assert attempted(queue_event(make_webhook(administrator, url))).succeeded


def test_each_way_of_getting_no_answer_is_named(dispatcher, administrator, receiver):
    def fault(uri):
        return attempted(queue_event(make_webhook(administrator, uri))).fault

    assert fault(f"http://127.0.0.1:{free_port()}/") == "unreachable"
    assert fault("http://127.0.0.1:port/") == "unreachable"
    with dripping(b"This is not HTTP, nor is it TLS.\r\n\r\n") as url:
        assert fault(url) == "unreachable"
        assert fault(url.replace("http", "https")) == "certificate"
    unreadable = make_webhook(administrator, receiver.url)
    unreadable.secrets.update(encrypted="made with another key")
    assert (attempted(queue_event(unreadable)).fault, receiver.asked) == ("no-secret", [])


def test_a_hanging_receiver_delays_no_other_delivery(dispatcher, administrator, hanging, receiver):
    stuck = make_webhook(administrator, hanging.url)
    for _ in range(20):
        queue_event(stuck)
    eventually(lambda: len(hanging.asked) >= limits.DELIVERIES_AT_ONCE_PER_WEBHOOK)

    assert attempted(queue_event(make_webhook(administrator, receiver.url))).succeeded
    assert len(hanging.asked) == limits.DELIVERIES_AT_ONCE_PER_WEBHOOK
    assert not stuck.deliveries.filter(attempts__isnull=False)
    hanging.released.set()
    eventually(lambda: stuck.deliveries.filter(stage="delivered").count() == 20)
    assert len(hanging.asked) == 20


@pytest.mark.parametrize(("overall", "shares"), [(4, [2, 2]), (100, [6, 3])])
def test_a_user_with_a_long_queue_takes_no_more_than_a_share(owner, outsider, monkeypatch, overall, shares):
    monkeypatch.setattr(limits, "DELIVERIES_AT_ONCE", overall)
    monkeypatch.setattr(limits, "DELIVERIES_AT_ONCE_PER_USER", 6)
    for user in [owner] * 5 + [outsider]:
        webhook = make_webhook(user, "https://receiver.test/")
        for _ in range(3):
            queue_event(webhook)
    claims, _ = claim_due([])

    taken = Counter(slot.owner_id for slot in claims)
    assert [taken[owner.pk], taken[outsider.pk]] == shares
    assert claim_due(claims) == ({}, None)


def test_of_two_processes_that_choose_a_delivery_one_gets_it(owner, monkeypatch):
    delivery, share_out, rivals = queue_event(make_webhook(owner, "https://receiver.test/")), claiming._share_out, []

    def overtaken(*arguments):
        monkeypatch.undo()
        rivals.extend(claim_due([])[0].values())
        return share_out(*arguments)

    monkeypatch.setattr(claiming, "_share_out", overtaken)
    assert claim_due([])[0] == {}
    assert [claim.delivery_id for claim in rivals] == [delivery.pk]
    assert claim_due([]) == ({}, rivals[0].until)
