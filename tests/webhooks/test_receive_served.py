import http.client
from concurrent.futures import ThreadPoolExecutor

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from playground.core import limits
from tests.support.databases import from_now
from tests.support.deliveries import ServedInbox, event, key_set
from tests.support.interaction_runs import INTERACTIONS, calls_made, interaction
from tests.support.interactions import created
from tests.support.upstream import PAUSE, fake_upstream
from tests.support.workbench import Workbench, eventually


def stored_count(server, inbox):
    query = "SELECT count(*) FROM webhooks_received JOIN webhooks_inbox ON inbox_id = owner_id WHERE token = ?"
    return server.sql(query, inbox.url.rpartition("/")[2])[0][0]


def test_a_delivery_finishes_a_run_that_would_wait_five_minutes_and_its_body_is_not_the_result(own_server):
    own_server.create_user("ada", admin=True)
    inbox, key = ServedInbox(own_server, "ada"), Ed25519PrivateKey.generate()
    with fake_upstream() as upstream:
        bench = Workbench(own_server, "ada").connect_to(upstream.url)
        upstream.answer(interaction("in_progress"))
        upstream.stream(created(), PAUSE)
        run = bench.start("Hello", **INTERACTIONS, background="on")
        eventually(lambda: len(upstream.asked) == 2)
        own_server.kill()
        own_server.sql("UPDATE runs_run SET started_at = ?", from_now(hours=-3))
        upstream.answer(interaction("in_progress"))
        own_server.start()
        eventually(lambda: len(upstream.asked) == 3)
        body = event(**interaction("completed", "From the body") | {"subject": "v1_a"})

        upstream.answer(interaction("in_progress"))
        assert inbox.deliver(body).status_code == 200
        eventually(lambda: len(upstream.asked) == 4)
        assert bench.snapshot(run).status == "running"

        upstream.answer(key_set(key))
        upstream.answer(interaction("completed", "From the fetch"))
        assert inbox.deliver(body, key).status_code == 200
        assert (bench.ended(run).status, bench.raw_text(run)) == ("complete", "From the fetch")
        assert calls_made(upstream)[3:] == [
            "GET interactions/v1_a",
            "GET /.well-known/jwks.json",
            "GET interactions/v1_a",
        ]


def test_copies_that_arrive_together_are_stored_once(server, username):
    inbox = ServedInbox(server, username)
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda _: inbox.deliver(event(), message_id="msg_1").text, range(12)))
    assert (sorted(answers), stored_count(server, inbox)) == (["Already received.\n"] * 11 + ["Received.\n"], 1)


def test_an_oversized_delivery_is_refused_before_it_is_read(server, username):
    inbox = ServedInbox(server, username)
    unsent = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    unsent.request("POST", inbox.url.removeprefix(server.url), headers={"Content-Length": limits.INBOX_BODY_BYTES + 1})
    answer = unsent.getresponse()
    assert (answer.status, b"64 KB" in answer.read()) == (413, True)
    assert inbox.sender.post(inbox.url, content=iter([b" " * (limits.INBOX_BODY_BYTES + 1)])).status_code == 413
    assert stored_count(server, inbox) == 0
    assert inbox.deliver(event().ljust(limits.INBOX_BODY_BYTES)).status_code == 200
