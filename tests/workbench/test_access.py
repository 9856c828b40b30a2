import json
import uuid

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.files import image
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import Workbench


@pytest.fixture
def other_administrator(server):
    name = f"other-{uuid.uuid4().hex[:8]}"
    server.create_user(name, admin=True)
    return Workbench(server, name).choose("Sandbox")


def test_nobody_else_can_open_or_change_a_conversation(bench, upstream, other_administrator):
    file = bench.upload("a.png", image())
    upstream.stream(chunk("Private words"), PAUSE, chunk(finish="STOP"))
    run = bench.start("Private prompt", attachments=[file])
    bench.showing(run, "Private words")
    other, conversation = other_administrator, bench.position["conversation"]

    for url in (bench.url, f"/turns/{run}/branch/", f"/runs/{run}/text/0/", f"/runs/{run}/details/", f"/files/{file}/"):
        assert other.http.get(url).status_code == 404, url
    for url in (f"/turns/{run}/switch/", f"/runs/{run}/stop/", f"/runs/{run}/retry/"):
        assert other.post(url).status_code == 404, url
    for action in ("rename", "delete"):
        assert other.post(f"/conversations/{conversation}/{action}/", title="Mine").status_code == 404
    for position in ({"conversation": conversation}, {"tip": run}, bench.position):
        assert other.post("/run/", prompt="Hi", **position).status_code == 404
    assert other.http.get("/model-choices/", params={"connection": bench.form["connection"]}).status_code == 404
    assert "no longer on the server" in other.refusal("Hi", "prompt", attachments=[file])
    assert "gone" in other.refusal("Hi", "connection", connection=bench.form["connection"])
    assert other.post("/draft/", prompt="Overwritten", changed="prompt", **bench.position).status_code == 404
    assert "Private" not in other.page("/")

    with other.socket() as socket:
        for run_id in (run, 10**15):
            socket.send(json.dumps({"watch": run_id}))
            assert json.loads(socket.recv(30)) == {"run": run_id, "gone": True}
        upstream.resume()
        assert bench.ended(run).status == "complete"
        socket.send(json.dumps({"ping": True}))
        assert json.loads(socket.recv(30)) == {"pong": True}
    assert "Overwritten" not in bench.page()


def test_a_socket_needs_a_session_and_our_origin(bench):
    url = f"{bench.server.url.replace('http', 'ws')}/socket/"
    cookie = {"Cookie": f"sessionid={bench.http.cookies['sessionid']}"}
    for origin, headers in ((bench.server.url, {}), ("http://127.0.0.1:1", cookie)):
        with pytest.raises(InvalidStatus):
            connect(url, origin=origin, additional_headers=headers, proxy=None)


def test_signing_out_closes_the_socket(bench):
    with bench.socket() as socket:
        bench.http.post("/accounts/logout/")
        with pytest.raises(ConnectionClosed):
            socket.recv(30)


@pytest.mark.parametrize("message", ["nonsense", "[]", '{"watch": "1"}', json.dumps({"watch": 10**30}), b"\0"])
def test_a_socket_that_talks_nonsense_is_closed(bench, message):
    with bench.socket() as socket:
        socket.send(message)
        with pytest.raises(ConnectionClosed, match="4400"):
            socket.recv(30)


def test_numbers_and_dates_past_any_real_one_are_refused_calmly(bench):
    assert bench.http.get(f"/runs/{10**30}/details/").status_code == 404
    assert bench.post("/run/", prompt="Hi", tip=10**30).status_code == 404
    assert bench.http.get("/conversations/more/", params={"before": "0001-01-01T00:00:00+14:00"}).status_code == 400
