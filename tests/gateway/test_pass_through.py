import base64
import json
import re

import httpx
import pytest

from tests.support.api import ARRAY, HELLO, STREAM, WHOLE, last_call
from tests.support.upstream import PAUSE, RESET, chunk, error
from tests.support.workbench import eventually

KEY = "a-key-for-the-fake-upstream"
DATA = base64.b64encode(b"some bytes" * 50).decode()
ODD_REQUEST = '{ "zebra": 1.50,\n "contents": {"parts": [{"text": "é\\u00e9\\ud800"}]}, "apple": null}'.encode()
ENDING = json.dumps(chunk("é", {"inlineData": {"mimeType": "image/png", "data": DATA}}, finish="STOP", novel=1.0))


@pytest.mark.parametrize(
    ("path", "pieces"),
    [
        (STREAM, [b": hello\n\n", b'data:{"z": 1,  "a": "\xe5', b'\xa4\xa9"}\r\n\r', f"\ndata: {ENDING}\n\n".encode()]),
        (ARRAY, [b'[{"z": 1}', f"\r\n,{ENDING}".encode(), b"]"]),
        (WHOLE.replace("v1beta", "v1"), [b"\n ", ENDING.encode()]),
    ],
)
def test_bytes_go_both_ways_unchanged_while_the_log_holds_references(api, bench, upstream, path, pieces):
    upstream.stream(*pieces)
    response = api.post(path, content=ODD_REQUEST, headers={"Cookie": "a=b"})

    [asked] = upstream.asked
    assert (asked.path, asked.content, asked.headers["x-goog-api-key"]) == (path, ODD_REQUEST, KEY)
    assert "Cookie" not in asked.headers
    assert (response.status_code, response.content) == (200, b"".join(pieces))
    url, _page = last_call(bench.http, "complete")
    events = bench.http.get(f"{url}events/").text
    assert DATA not in events
    assert '"attachment"' in events
    assert list(bench.http.get(f"{url}request/").json()) == ["zebra", "contents", "apple"]


def test_errors_pass_with_the_key_hidden_and_nothing_is_asked_twice(api, upstream):
    upstream.answer(error(503, f"Busy for {KEY}"), 503)
    refused = api.post(STREAM, json=HELLO)
    assert (refused.status_code, refused.json()) == (503, error(503, "Busy for [key hidden]"))

    event = f"data: {json.dumps(chunk(KEY))}\n\n".encode()
    middle, bare = event.index(KEY.encode()) + 5, json.dumps(error(500, "Broke")).encode()
    upstream.stream(event[:middle], event[middle:], bare)
    assert api.post(STREAM, json=HELLO).content == event.replace(KEY.encode(), b"[key hidden]") + bare

    unfinished = chunk("Start", finish="CONTINUATION")
    unfinished["candidates"][0]["continuationToken"] = "more"
    upstream.answer(unfinished)
    assert api.post(WHOLE, json=HELLO).json() == unfinished
    assert len(upstream.asked) == 3


def test_a_cut_upstream_is_never_a_clean_end(api, bench, upstream):
    half = f"[{json.dumps(chunk('Half an array'))},".encode()
    for path, steps in ((STREAM, [chunk("Half"), RESET]), (STREAM, [chunk("Half")]), (ARRAY, [half, RESET])):
        upstream.stream(*steps)
        with pytest.raises(httpx.RemoteProtocolError):
            api.post(path, json=HELLO)
    assert "Half an array" in last_call(bench.http, "interrupted")[1]
    for path in (WHOLE, STREAM):
        upstream.stream(b'{"candidates": [', RESET)
        response = api.post(path, json=HELLO)
        assert (response.status_code, response.json()["error"]["status"]) == (502, "UNAVAILABLE")


def test_hanging_up_ends_the_upstream_call_and_keeps_what_came(api, bench, upstream):
    upstream.stream(chunk("So far"), PAUSE)
    with api.stream("POST", STREAM, json=HELLO) as response:
        assert "So far" in next(response.iter_text())
    assert upstream.asked[0].hung_up.wait(10)
    assert "So far" in last_call(bench.http, "stopped")[1]


def test_revoking_ends_calls_in_flight_and_refuses_new_ones(api, bench, upstream):
    upstream.stream(chunk("So far"), PAUSE)
    with api.stream("POST", STREAM, json=HELLO) as response:
        pieces = response.iter_text()
        next(pieces)
        bench.http.post(re.search(r"/api/tokens/[\w-]+/revoke/", bench.page("/api/"))[0])
        assert "CANCELLED" in next(pieces)
    assert upstream.asked[0].hung_up.wait(10)
    assert api.post(WHOLE, json=HELLO).status_code == 401


def test_our_own_refusals_have_googles_shape_and_reach_no_upstream(api, upstream):
    for response, code, words in (
        (api.post(WHOLE, content=b'{"contents": [}'), 400, "line 1, column 15"),
        (api.post(WHOLE, content=b"[]"), 400, "must be an object"),
        (api.post(WHOLE, content=b'{"a": "\xff"}'), 400, "UTF-8"),
        (api.post(WHOLE, content=b"[" * 100_000), 400, "too deeply"),
        (api.post("/v1/models/a%00b:generateContent", json=HELLO), 400, "printable"),
        (api.post("/v1beta/models/m:countTokens", json=HELLO), 404, "only POST"),
        (api.get(WHOLE), 404, "only POST"),
    ):
        stated = response.json()["error"]
        assert (response.status_code, stated["code"], stated["details"][0]["domain"]) == (code, code, "playground")
        assert words in stated["message"]
    assert upstream.asked == []


def test_a_large_call_is_captured_without_its_secrets_and_opens_in_the_workbench(api, bench, upstream, server):
    secret, history = "an-mcp-secret-0123456789", "long " * 60_000
    transport = {"url": "https://mcp.example/mcp", "headers": {"Authorization": f"Bearer {secret}"}}
    parts = [{"text": "What is <this>?"}, {"inline_data": {"mime_type": "text/plain", "data": DATA}}]
    contents = [{"parts": [{"text": history}]}, {"role": "model", "parts": [{"text": "Yes"}]}, {"parts": parts}]
    body = {"contents": contents, "tools": [{"mcpServers": [{"name": "m", "streamableHttpTransport": transport}]}]}
    upstream.answer(chunk(f"An answer with {secret}", finish="STOP"))

    assert secret in api.post(WHOLE, json=body).text
    assert upstream.last_body == body
    url, page = last_call(bench.http, "complete")
    eventually(lambda: bench.http.get(f"{url}request/").json().get("contents") == contents)
    assert secret not in page + bench.page(f"{url}events/") + bench.page(f"{url}request/")
    assert secret not in str(server.sql("SELECT * FROM runs_run") + server.sql("SELECT * FROM runs_turn"))
    run_id = int(url.split("/")[-2])
    assert server.sql("SELECT status FROM runs_spending WHERE run_id = ?", run_id) == [("complete",)]

    conversation = bench.http.post(f"{url}open/").headers["location"]
    bench.http.post(f"{url}delete/")
    opened = bench.page(conversation)
    assert "What is &lt;this&gt;?" in opened
    assert "An answer with" in opened
    assert bench.http.get(re.search(r'href="(/files/[^"]+)" download', opened)[1]).content == base64.b64decode(DATA)
    assert bench.http.get(url).status_code == 404
