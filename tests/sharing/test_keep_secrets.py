import base64
import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support import interactions as wire
from tests.support.databases import from_now
from tests.support.files import image
from tests.support.links import Shared, dialog_path, heard_until
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import PATIENCE_SECONDS, eventually

MARKERS = "HIDDEN|INSTRUCTION|THINKING|COMMENT|a-key-for-the-fake-upstream"
DRAFT, FINAL = (base64.b64encode(image(size=(side, side))).decode() for side in (11, 22))


def reply(protocol, *pause):
    if protocol == "generate":
        draft, final = ({"inlineData": {"mimeType": "image/png", "data": data}} for data in (DRAFT, FINAL))
        thoughts = [{"text": "THINKING", "thought": True}, draft | {"thought": True}]
        return [chunk(*thoughts, final, "Begun"), *pause, chunk(" and ended", finish="STOP")]
    draft, final = ({"type": "image", "mime_type": "image/png", "data": data} for data in (DRAFT, FINAL))
    thoughts = [{"type": "thought_summary", "content": content} for content in (wire.text("THINKING"), draft)]
    begun = [wire.created(), *wire.streamed(0, "thought", *thoughts), wire.start(1), wire.delta(1, final)]
    return [*begun, wire.delta(1, "Begun"), *pause, wire.delta(1, " and ended"), wire.stop(1), wire.completed()]


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
def test_what_is_hidden_is_in_no_byte_that_the_audience_gets(bench, upstream, protocol):
    bench.form |= {"protocol": protocol, "system_instruction": "INSTRUCTION"}
    for pause in ((), (), (PAUSE,), ()):
        upstream.stream(*reply(protocol, *pause))
    hidden = bench.ask("HIDDEN")
    first = bench.ask("Shown", tip="")
    bench.http.post(f"/comments/turns/{first.id}/", data={"text": "COMMENT"}).raise_for_status()
    snapshot, live = Shared(bench), Shared(bench, updates="live")

    with live.socket() as socket:
        heard = heard_until(socket, "gone", watch=hidden.id)
        second = bench.start("Later")
        heard += heard_until(socket, "Later") + heard_until(socket, "Begun", watch=second)
        midway = Shared(bench)
        draft, final = dict.fromkeys(re.findall(r"files/([\w-]{36})", bench.showing(second, "Begun").html))
        assert [live.get(f"files/{id}").status_code for id in (draft, final)] == [404, 200]
        upstream.resume()
        heard += heard_until(socket, "data-outcome") + heard_until(socket, "grown", since=hidden.id)
    bench.ask("Last")
    assert [live.get(f"files/{id}").status_code for id in (draft, final)] == [404, 200]

    pages = {link: link.get().text + link.get("download").text for link in (snapshot, midway, live)}
    assert not re.search(f"{MARKERS}|{draft}|{bench.username}", heard + "".join(pages.values()))
    assert [("Later" in page, "Last" in page) for page in pages.values()] == [(0, 0), (1, 0), (1, 1)]
    assert pages[snapshot].count("data:image/png") == 1
    ticked = Shared(bench, shows_instruction="on", shows_thinking="on")
    assert set(re.findall(MARKERS, ticked.get("download").text)) == {"INSTRUCTION", "THINKING"}
    assert ticked.get(f"files/{draft}").status_code == 200
    assert live.path not in bench.server.output()


def test_expiry_and_deletion_close_sockets_and_a_grounded_branch_is_pointed_out(bench, upstream):
    grounded = chunk("Sunny", finish="STOP")
    grounded["candidates"][0]["groundingMetadata"] = {"webSearchQueries": ["weather"]}
    upstream.stream(grounded)
    bench.ask("Weather?")
    assert "Google's terms" in bench.page(dialog_path(bench))
    expiring, lasting = Shared(bench, title=bench.username), Shared(bench)
    soon = "UPDATE sharing_link SET expires_at = ? WHERE title = ?"
    bench.server.sql(soon, from_now(seconds=2), bench.username)
    with expiring.socket() as socket, pytest.raises(ConnectionClosed):
        socket.recv(PATIENCE_SECONDS)
    eventually(lambda: expiring.get("check").status_code == 404)
    with pytest.raises(InvalidStatus), expiring.socket():
        pass
    with lasting.socket() as socket:
        bench.http.post(f"/conversations/{bench.position['conversation']}/delete/")
        with pytest.raises(ConnectionClosed):
            socket.recv(PATIENCE_SECONDS)
