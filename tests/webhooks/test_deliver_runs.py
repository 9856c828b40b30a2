"""From a run on the real server to its receiver."""

import os
import re
import socket
import subprocess
import sys
import uuid

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.interaction_runs import INTERACTIONS, interaction, saying
from tests.support.interactions import call, whole
from tests.support.local_webhooks import EVENTS, verified
from tests.support.server import ROOT, Server, free_port
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench import Workbench, eventually

COMPLETED, FAILED, REQUIRES_ACTION = EVENTS


def create_webhook(bench, uri, events=EVENTS):
    """Return its page's path, and its secret."""
    created = bench.http.post("/webhooks/new/", data={"deliverer": "local", "uri": uri, "events": events})
    path = created.headers.get("HX-Redirect") or created.headers["Location"]
    return path, re.search(r"whsec_[\w+/=]{20,}", bench.page(path))[0]


def arrived(receiver, secret, number=1):
    eventually(lambda: len(receiver.asked) >= number)
    return verified(receiver.asked[number - 1], secret)


def queued(server, run_id):
    return [event for [event] in server.sql("SELECT event FROM webhooks_delivery WHERE run_id = ?", run_id)]


@pytest.fixture
def own_bench(tmp_path, upstream):
    with Server(tmp_path / "data", {"PLAYGROUND_PUBLIC_URL": "http://playground.test"}) as server:
        server.create_user("ada", admin=True)
        yield Workbench(server, "ada").connect_to(upstream.url)


def test_each_ending_of_generate_content_is_signed_and_quotes_nothing(bench, upstream, receiver):
    _, secret = create_webhook(bench, receiver.url)
    blocked_prompt = {"error_code": "prohibited_content", "error_message": "The prompt was blocked"}
    endings = [
        (chunk("Hush", finish="STOP"), COMPLETED, {}),
        (chunk("Hush", finish="MAX_TOKENS"), COMPLETED, {}),
        (chunk({"functionCall": {"name": "add", "args": {}}}, finish="STOP"), REQUIRES_ACTION, {}),
        (chunk("Hush", finish="SAFETY"), FAILED, {"error_code": "safety", "error_message": "The answer was blocked"}),
        ({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}, FAILED, blocked_prompt),
        (chunk("Hush", finish="MALFORMED_FUNCTION_CALL"), FAILED, {"error_code": "malformed_function_call"}),
        (chunk("Hush"), FAILED, {"error_code": "cut"}),
        (error(400, "Cannot read: Hush"), FAILED, {"error_code": "request"}),
    ]
    for number, (answer, kind, data) in enumerate(endings, 1):
        upstream.stream(answer)
        bench.start_over()
        run = bench.ask("Hush")
        event = arrived(receiver, secret, number)

        assert list(event) == ["type", "version", "timestamp", "data"]
        assert (event["type"], event["version"]) == (kind, "v1")
        assert event["data"].items() >= {"id": f"run_{run.id}", **data}.items()
        assert list(event["data"]) == (["id", "error_code", "error_message"] if kind == FAILED else ["id"])
        assert b"Hush" not in receiver.asked[-1].body
    assert len({asked.headers["webhook-id"] for asked in receiver.asked}) == len(endings)
    assert receiver.asked[0].headers["Content-Type"] == "application/json"


def test_each_ending_of_an_interaction_carries_the_upstreams_id(bench, upstream, receiver):
    _, secret = create_webhook(bench, receiver.url)
    answers = [
        interaction("completed", "Hello", id="v1_0"),
        interaction("failed", id="v1_1", error={"code": "invalid_request", "message": "No."}),
        whole(call("c1"), status="requires_action", id="v1_2"),
    ]
    for index, answer in enumerate(answers):
        upstream.answer(answer)
        bench.start_over()
        bench.ask("Hi", stream="", **INTERACTIONS)
        event = arrived(receiver, secret, index + 1)
        assert (event["type"], event["data"]["id"]) == (EVENTS[index], f"v1_{index}")


def test_a_blocked_interaction_gives_the_reason_as_its_code(bench, upstream, receiver):
    _, secret = create_webhook(bench, receiver.url)
    upstream.answer(interaction("failed", error={"code": "safety", "message": "No."}))
    bench.ask("Hi", stream="", **INTERACTIONS)
    assert arrived(receiver, secret, 1)["data"]["error_code"] == "safety"


def test_only_the_users_enabled_subscribers_get_an_event_and_a_stop_is_none(bench, upstream, receiver, server):
    server.create_user(other := f"user-{uuid.uuid4().hex[:8]}", admin=True)
    create_webhook(Workbench(server, other), receiver.url)
    create_webhook(bench, receiver.url, [FAILED])
    disabled, _ = create_webhook(bench, receiver.url)
    bench.http.post(f"{disabled}disable/")
    upstream.say("Hello")
    assert queued(server, bench.ask("Hi").id) == []

    bench.http.post(f"{disabled}enable/")
    upstream.stream(chunk("Hel"), PAUSE)
    bench.showing(stopped := bench.start("Hi"), "Hel")
    bench.post(f"/runs/{stopped}/stop/")
    assert (bench.ended(stopped).status, queued(server, stopped)) == ("stopped", [])

    upstream.answer(error(400, "No."), 400)
    assert queued(server, bench.ask("Hi").id) == [FAILED, FAILED]


def test_an_ordinary_user_may_deliver_to_their_inbox_but_not_elsewhere_on_the_server(server):
    user_id = server.create_user(name := f"user-{uuid.uuid4().hex[:8]}")
    bench = Workbench(server, name)
    inbox = re.search(r"http://[^\s\"<]+/webhooks/in/[\w-]+/?", bench.page("/webhooks/inbox/"))[0]
    path, _ = create_webhook(bench, inbox)
    bench.http.post(f"{path}ping/")
    eventually(lambda: 'data-delivery="delivered"' in bench.page(path))

    server.sql("UPDATE webhooks_webhook SET uri = ? WHERE owner_id = ?", f"{server.url}/healthz", user_id)
    bench.http.post(f"{path}ping/")
    eventually(lambda: "The address is private" in bench.page(path))


def test_a_hanging_receiver_delays_no_stream(bench, upstream, hanging, receiver):
    stuck, _ = create_webhook(bench, hanging.url)
    _, secret = create_webhook(bench, receiver.url)
    for _ in range(5):
        bench.http.post(f"{stuck}ping/")
    eventually(lambda: len(hanging.asked) == 4)
    upstream.stream(*saying("Hello"))

    assert bench.ask("Hi", **INTERACTIONS).status == "complete"
    assert arrived(receiver, secret)["type"] == COMPLETED
    assert bench.page(stuck).count('data-delivery="sending"') == 4
    assert "did not answer in time" not in bench.page(stuck)


def test_a_kill_loses_no_event(own_bench, upstream, hanging):
    bench, server = own_bench, own_bench.server
    _, secret = create_webhook(bench, hanging.url)
    upstream.say("Hello")
    ended = bench.ask("Hi").id
    eventually(lambda: hanging.asked)
    upstream.stream(chunk("Hel"), PAUSE)
    bench.showing(cut_short := bench.start("Again"), "Hel")
    server.kill()
    unanswered = hanging.asked.pop()
    hanging.released.set()
    # As if the dead process's claim had run out.
    assert server.sql("UPDATE webhooks_delivery SET due_at = CURRENT_TIMESTAMP RETURNING stage") == [("sending",)]
    server.start()

    events = {(event := arrived(hanging, secret, number))["type"]: event["data"] for number in (1, 2)}
    assert events[COMPLETED] == {"id": f"run_{ended}", "url": f"http://playground.test{bench.url}"}
    assert (events[FAILED]["id"], events[FAILED]["error_code"]) == (f"run_{cut_short}", "shutdown")
    assert unanswered.headers["webhook-id"] in {asked.headers["webhook-id"] for asked in hanging.asked}


def test_an_ending_is_never_stored_without_its_event(own_bench, upstream, receiver):
    bench, server = own_bench, own_bench.server
    _, secret = create_webhook(bench, receiver.url)
    with server.refusing_inserts("webhooks_delivery"):
        upstream.say("Hello")
        run_id = bench.start("Hi")
        eventually(lambda: "could not be saved" in server.output())
        assert server.sql("SELECT status FROM runs_run") == [("running",)]

    assert arrived(receiver, secret)["data"]["id"] == f"run_{run_id}"
    assert queued(server, run_id) == [COMPLETED]


def test_the_receiver_in_the_docs_takes_a_delivery_and_refuses_a_forgery(bench, upstream):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/webhooks.md").read_text(encoding="utf-8"), re.S)
    port = free_port()
    path, secret = create_webhook(bench, url := f"http://127.0.0.1:{port}/")
    environment = {**os.environ, "WEBHOOK_SECRET": secret, "PORT": str(port)}

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            eventually(is_listening)
            assert httpx.post(url, json={"type": FAILED, "data": {"id": "x"}}, trust_env=False).status_code == 401
            upstream.say("Hello")
            run = bench.ask("Hi")
            eventually(lambda: "HTTP 204" in bench.page(path))
        finally:
            process.kill()
        assert process.stdout.read() == f"interaction.completed run_{run.id}\n"


def test_the_log_follows_a_delivery_and_sends_it_again(page, bench, upstream, hanging):
    path, _ = create_webhook(bench, hanging.url)
    hanging.answer("/", "", 503)
    upstream.say("Hello")
    bench.ask("Hi")
    page.goto(bench.server.url + path)
    delivery = page.locator("[data-delivery]")
    expect(delivery).to_contain_text("Sending")
    hanging.released.set()
    expect(delivery).to_contain_text("HTTP 503")
    expect(delivery).to_contain_text("Next attempt")

    hanging.answer("/", "")
    page.get_by_role("button", name="Send again").press("Enter")
    expect(delivery).to_contain_text("HTTP 200")
    expect(page.get_by_role("button", name="Send again")).to_be_focused()
    page.get_by_role("link", name="Open the run").click()
    expect(page.locator("[data-answer]")).to_have_text("Hello")
