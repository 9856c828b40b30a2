"""Two processes behind nginx, with real PostgreSQL, Redis and S3."""

import json
import os
import signal
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets import ConnectionClosed

from playground.connections.server_wide import SANDBOX_ID
from tests.support.canned_server import canned_server
from tests.support.cluster import moved, pushed, running_cluster
from tests.support.local_webhooks import EVENTS, hanging  # noqa: F401
from tests.support.server import PASSWORD
from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk, fake_upstream
from tests.support.workbench import Workbench, eventually

ON_SANDBOX = {"connection": str(SANDBOX_ID), "protocol": "interactions"}


@pytest.fixture
def cluster(tmp_path):
    with running_cluster(tmp_path) as running:
        yield running


def new_bench(server):
    name = f"user-{uuid.uuid4().hex[:8]}"
    server.create_user(name, admin=True)
    return Workbench(server, name)


def close_of(socket):
    with pytest.raises(ConnectionClosed):
        pushed(socket, "a text that no push holds")


def test_two_processes_work_as_one_and_outlive_their_faults(cluster, hanging):  # noqa: F811
    """One test, so that parallel workers do not each start all the services."""
    starts_together(cluster)
    shares_files_and_the_sandbox(cluster)
    shares_the_sign_in_limit(cluster)
    for step in (
        streams_and_stops_across_a_redis_restart,
        shares_presence_and_a_budget,
        a_paused_process_overwrites_nothing,
    ):
        with fake_upstream() as upstream:
            step(cluster, upstream)
    with fake_upstream() as upstream:
        the_work_of_a_killed_process_is_finished_once(cluster, upstream, hanging)
    assert "Traceback" not in cluster.one.output() + cluster.two.output()


def starts_together(cluster):
    assert (cluster.one.output() + cluster.two.output()).count("Preparing the database") == 1
    with cluster.proxy.client() as visitor:
        assert [visitor.get(cluster.one.setup_link).status_code for _ in range(2)] == [200, 200]
        visitor.get("/s/a-secret-token/try")
        visitor.post("/webhooks/in/a-secret-token")
    log = eventually(lambda: (text := (cluster.nginx.folder / "playground.log").read_text()).count("\n") == 4 and text)
    assert all(f":{each.port}\n" in log for each in (cluster.one, cluster.two))
    assert "token" not in log

    refused = cluster.process("other", PLAYGROUND_SECRET_KEY="t" * 64).manage("serve", "--port", "0")
    assert (refused.returncode, "Its secret key differs" in refused.stderr) == (1, True)


def shares_files_and_the_sandbox(cluster):
    here = new_bench(cluster.one)
    there, content = moved(here, cluster.two), b"Some text.\n" * 200_000
    file = moved(here, cluster.proxy).upload("notes.txt", content)
    assert here.http.get(f"/files/{file}/").content == content
    assert there.http.get(f"/files/{file}/", headers={"Range": "bytes=5-8"}).content == b"text"
    assert not list(cluster.one.data_dir.parent.glob("*/files/*"))

    preview = here.http.post("/datasets/upload/", files={"file": ("rows.csv", b"q\nwalrus\n")}).headers
    assert "walrus" in there.page(preview.get("HX-Redirect") or preview["Location"])

    with canned_server() as receiver:
        receiver.answer("/", "")
        here.http.post("/webhooks/new/", data={"uri": receiver.url, "events": EVENTS, "deliverer": str(SANDBOX_ID)})
        here.form |= ON_SANDBOX
        assert here.ask("Hi [sandbox: rate=0]").status == "complete"
        second = moved(here, cluster.two).ask("Again [sandbox: rate=0]")
        assert second.status == "complete"
        assert (
            "previous_interaction_id"
            in here.server.sql("SELECT request FROM runs_run WHERE turn_id = ?", second.id)[0][0]
        )
        eventually(lambda: len(receiver.asked) == 2)


def shares_the_sign_in_limit(cluster):
    name = new_bench(cluster.one).username
    with cluster.proxy.client(cookies={"csrftoken": "c" * 32}, headers={"X-CSRFToken": "c" * 32}) as visitor:
        for password in [*"12345", PASSWORD, PASSWORD]:
            answer = visitor.post("/accounts/login/", data={"login": name, "password": password})
            assert (answer.status_code == 302, "Too many" in answer.text) == (False, password == PASSWORD)


def streams_and_stops_across_a_redis_restart(cluster, upstream):
    here = new_bench(cluster.one).connect_to(upstream.url)
    there = moved(here, cluster.two)
    upstream.stream(chunk("Alpha "), PAUSE, chunk("beta "), PAUSE, chunk("gamma "), PAUSE)
    run = here.start("Hi")
    with there.socket() as socket:
        socket.send(json.dumps({"watch": run}))
        pushed(socket, "Alpha")
        upstream.resume()
        assert "ops" in pushed(socket, "beta")
        cluster.redis.restart()
        close_of(socket)
    upstream.resume()
    moved(here, cluster.proxy).showing(run, "gamma")
    there.http.post(f"/runs/{run}/stop/").raise_for_status()
    assert there.ended(run).status == "stopped"

    # A Stop whose signal was lost.
    upstream.stream(chunk("Delta"), PAUSE)
    run = here.start("Again")
    here.showing(run, "Delta")
    here.server.sql("UPDATE runs_run SET stop_requested = TRUE WHERE turn_id = ?", run)
    assert there.ended(run).status == "stopped"


def shares_presence_and_a_budget(cluster, upstream):
    owner = new_bench(cluster.one).connect_to(upstream.url)
    upstream.say("Hello")
    owner.ask("Hi")
    team = Teammates(owner)
    team.share()
    editor = moved(team.member("editor"), cluster.two)
    with owner.socket() as first, editor.socket() as second:
        for socket in (first, second):
            socket.send(json.dumps({"enter": owner.position["conversation"]}))
            pushed(socket, '"standing"')
        assert "present" in pushed(first, editor.username)
        assert "present" in pushed(second, owner.username)

    team.take_over_connection(owner)
    owner.http.post(f"/budgets/{uuid.UUID(team.id)}/", data={"team_dollars": "0.22", "unpriced_tokens": 0})
    for _ in range(3):
        upstream.stream(chunk("Partly"), PAUSE)

    def run(bench):
        return bench.http.post("/run/", data=owner.form | {"conversation": str(uuid.uuid4()), "prompt": "Hi"})

    with ThreadPoolExecutor(8) as pool:
        assert Counter(answer.status_code for answer in pool.map(run, [owner, editor] * 4)) == {200: 3, 422: 5}
    for (run_id,) in owner.server.sql("SELECT turn_id FROM runs_run WHERE status = 'running'"):
        for bench in (owner, editor):
            bench.http.post(f"/runs/{run_id}/stop/")
    eventually(lambda: not owner.server.sql("SELECT 1 FROM runs_spending WHERE status = 'running'"))


def saved_partway(bench, upstream):
    """A run whose first word is stored, on an upstream that has more to say."""
    upstream.stream(chunk("Early"), PAUSE, chunk(" late", finish="STOP"))
    run = bench.start("Hi")
    eventually(
        lambda: any(
            "Early" in row[0] for row in bench.server.sql("SELECT events FROM runs_eventbatch WHERE run_id = ?", run)
        )
    )
    return run


def a_paused_process_overwrites_nothing(cluster, upstream):
    with ExitStack() as paused:
        here = new_bench(cluster.one).connect_to(upstream.url)
        there, run = moved(here, cluster.two), saved_partway(here, upstream)
        os.kill(cluster.one.process.pid, signal.SIGSTOP)
        paused.callback(os.kill, cluster.one.process.pid, signal.SIGCONT)
        upstream.resume()
        assert there.ended(run).status == "interrupted"
        paused.close()
        upstream.say("Awake")
        assert here.ask("And now?").status == "complete"
    assert (there.snapshot(run).status, there.raw_text(run)) == ("interrupted", "Early")
    assert here.server.sql("SELECT status FROM runs_spending WHERE run_id = ?", run) == [("interrupted",)]


def the_work_of_a_killed_process_is_finished_once(cluster, upstream, receiver):
    sql = cluster.two.sql
    # While it is alone, the first process gets all the work. The second then starts beside it.
    assert cluster.two.stop() == 0
    here = new_bench(cluster.one).connect_to(upstream.url)
    run = saved_partway(here, upstream)
    for _ in range(2):
        upstream.stream(PAUSE)
    queueing = f"from tests.support.cluster import queue_evaluation; queue_evaluation({here.username!r})"
    queued = cluster.one.manage("shell", "--no-imports", "--command", queueing)
    assert queued.returncode == 0, queued.stderr
    eventually(lambda: len(upstream.asked) == 3)
    cluster.two.start()
    there = moved(here, cluster.two)
    assert there.showing(run, "Early").status == "running"

    hooked = new_bench(cluster.one)
    hooked.form |= ON_SANDBOX
    hooked.http.post("/webhooks/new/", data={"deliverer": "local", "uri": receiver.url, "events": EVENTS})
    announced = hooked.ask("Hi [sandbox: rate=0]").id
    eventually(lambda: receiver.asked)
    background = hooked.start("Slowly [sandbox: chunks=4 stall=5]", background="on")
    eventually(lambda: sql("SELECT 1 FROM runs_run WHERE turn_id = ? AND upstream_id != ''", background))
    assert sql("SELECT count(*), count(DISTINCT worker) FROM runs_run WHERE status = 'running'") == [(4, 1)]

    with there.socket() as socket:
        socket.send(json.dumps({"watch": run}))
        pushed(socket, "Early")
        cluster.one.kill()
        receiver.released.set()
        for _ in range(3):
            upstream.say("yes")
        close_of(socket)
    assert (there.ended(run).status, there.raw_text(run)) == ("interrupted", "Early")
    assert moved(hooked, cluster.proxy).ended(background).status == "complete"
    eventually(lambda: sql("SELECT state FROM evaluations_evaluation") == [("done",)])
    assert sql("SELECT state FROM evaluations_cell") == [("passed",)] * 3
    assert len(upstream.asked) == 1 + 2 + 3

    deliveries = "SELECT run_id, stage FROM webhooks_delivery ORDER BY run_id"
    eventually(lambda: sql(deliveries) == [(announced, "delivered"), (background, "delivered")])
    # The attempt that the kill cut short is made again, under the same id.
    assert list(Counter(asked.headers["webhook-id"] for asked in receiver.asked).values()) == [2, 1]
    assert sql("SELECT count(*) FROM runs_run") == sql("SELECT count(*) FROM runs_spending WHERE status != 'running'")
    assert sql("SELECT count(*) FROM runs_run WHERE status = 'running'") == [(0,)]
