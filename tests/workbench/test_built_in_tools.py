import json
import zlib

import pytest

from tests.support.upstream import chunk, error
from tests.support.workbench import Workbench, feedback, text_of

TOKEN = "tok-9f8e7d6c5b4a39281706"
URL = "https://mcp.example/v1"
EVERY_OPTION = {
    **dict.fromkeys(["google_search", "web_search", "image_search", "url_context", "code_execution"], "on"),
    **{"google_maps": "on", "latitude": "0", "longitude": "－116,5", "enable_widget": "on"},
    **{"file_search": "on", "file_stores": "a, fileSearchStores/b\r\n", "file_top_k": "3", "metadata_filter": "y=1"},
    **{"computer_use": "on", "environment": "mobile", "excluded_actions": "drag_and_drop"},
    **{"retrieval": "on", "search_engine": "projects/p/engines/e", "datastores": "projects/p/dataStores/d"},
    "mcp_server": "on",
}
STORES = ["fileSearchStores/a", "fileSearchStores/b"]


def save_server(bench, **fields):
    return bench.http.post("/connections/mcp/", data={"name": "desk", "url": URL, **fields}).json()


def server_with_token(bench, **fields):
    return save_server(bench, headers=f"Authorization: Bearer {TOKEN}", **fields)["server"]


def using(*servers):
    return {"mcp_server": "on", "mcp_servers": json.dumps(servers)}


def test_every_option_reaches_an_interactions_request(bench, upstream):
    servers = using(server_with_token(bench, tools="find\nlist", mode="any"), {"name": "open", "url": URL})
    upstream.answer({"id": "i", "status": "completed", "steps": []})
    bench.ask("Hi", protocol="interactions", stream="", enterprise_web_search="on", **EVERY_OPTION | servers)
    assert upstream.last_body["tools"] == [
        {"type": "google_search", "search_types": ["web_search", "image_search", "enterprise_web_search"]},
        {"type": "url_context"},
        {"type": "code_execution"},
        {"type": "google_maps", "latitude": 0, "longitude": -116.5, "enable_widget": True},
        {"type": "file_search", "file_search_store_names": STORES, "top_k": 3, "metadata_filter": "y=1"},
        {"type": "computer_use", "environment": "mobile", "excluded_predefined_functions": ["drag_and_drop"]},
        {
            **{"type": "mcp_server", "name": "desk", "url": URL, "headers": {"Authorization": f"Bearer {TOKEN}"}},
            "allowed_tools": [{"mode": "any", "tools": ["find", "list"]}],
        },
        {"type": "mcp_server", "name": "open", "url": URL},
        {
            "type": "retrieval",
            "retrieval_types": ["vertex_ai_search"],
            "vertex_ai_search_config": {"engine": "projects/p/engines/e", "datastores": ["projects/p/dataStores/d"]},
        },
    ]


def test_every_option_reaches_a_generate_request_or_is_said_not_to(bench, upstream):
    fields = EVERY_OPTION | using(server_with_token(bench, tools="find")) | {"enterprise_web_search": "on"}
    upstream.say("Hello")
    bench.ask("Hi", **fields)
    transport = {"url": URL, "headers": {"Authorization": f"Bearer {TOKEN}"}}
    assert upstream.last_body["tools"] == [
        {"googleSearch": {"searchTypes": {"webSearch": {}, "imageSearch": {}}}},
        {"urlContext": {}},
        {"codeExecution": {}},
        {"googleMaps": {"enableWidget": True}},
        {"fileSearch": {"fileSearchStoreNames": STORES, "topK": 3, "metadataFilter": "y=1"}},
        {"computerUse": {"environment": "ENVIRONMENT_MOBILE", "excludedPredefinedFunctions": ["drag_and_drop"]}},
        {"mcpServers": [{"name": "desk", "streamableHttpTransport": transport}]},
    ]
    assert upstream.last_body["toolConfig"] == {"retrievalConfig": {"latLng": {"latitude": 0, "longitude": -116.5}}}
    panel = bench.post("/draft/", **fields)
    assert "Enterprise web search, an MCP server's allowed tools, Retrieval" in feedback(panel, "protocol")
    assert feedback(panel, "retrieval") == "Not sent with this API."
    assert "Search, URLs, Code, Maps, Files, Computer, MCP, Retrieval" in text_of(panel.text)


def test_options_are_checked_only_while_their_tool_is_on(bench, upstream):
    assert "from -90 to 90" in bench.refusal("Hi", "latitude", google_maps="on", latitude="91")
    assert "needs both" in bench.refusal("Hi", "longitude", google_maps="on", latitude="1")
    assert "Name a store" in bench.refusal("Hi", "file_stores", file_search="on")
    assert "Add a server" in bench.refusal("Hi", "mcp_servers", mcp_server="on")
    assert "cannot be read" in bench.refusal("Hi", "mcp_servers", mcp_server="on", mcp_servers="[")
    assert "password" in bench.refusal("Hi", "mcp_servers", **using({"name": "a", "url": "https://u:p@mcp.example"}))
    upstream.say("Hello")
    bench.ask("Hi", latitude="91", file_stores="a", mcp_servers="[")
    assert "tools" not in upstream.last_body


@pytest.mark.parametrize(
    ("fields", "beside", "words"),
    [
        ({"url": f"https://me:{TOKEN}@mcp.example"}, "url", "Take the user name and password out"),
        ({"url": "ftp://mcp.example"}, "url", "Enter an address"),
        ({"headers": f"Bearer {TOKEN}"}, "headers", "Header 1 is not"),
        ({"headers": f"A: {TOKEN}\na: 2"}, "headers", "Header 2 repeats"),
        ({"headers": json.dumps({"A": f"{TOKEN}\r\nB: 2"})}, "headers", "Header 1 is not"),
        ({"headers": '{"A": 1}'}, "headers", "a string for each name"),
        ({"headers": "A: " + "x" * 16_000}, "headers", "at most 16,000"),
    ],
)
def test_the_dialog_refuses_bad_input_without_repeating_it(bench, fields, beside, words):
    answer = save_server(bench, **fields)
    assert words in answer["errors"][beside]
    assert TOKEN not in str(answer)


def test_headers_open_only_for_their_owner_and_their_url(bench, server, upstream):
    saved = save_server(bench, headers=json.dumps({"X-Key": TOKEN}))["server"]
    assert saved["header_names"] == ["X-Key"]
    moved = {"url": "https://other.example/v1", "secret": saved["secret"]}
    assert "saved for another URL" in bench.refusal("Hi", "mcp_servers", **using(saved | moved))
    assert "The URL changed" in save_server(bench, **moved)["errors"]["headers"]

    server.create_user(name := f"{bench.username}-other", admin=True)
    other = Workbench(server, name).connect_to(upstream.url)
    assert "someone else's" in other.refusal("Hi", "mcp_servers", **using(saved))
    assert URL not in other.page("/connections/")
    other.http.post(f"/connections/mcp/{saved['secret']}/remove/")
    assert save_server(other, secret=saved["secret"], headers="A: b")["server"]["secret"] != saved["secret"]
    other.http.close()

    assert save_server(bench, secret=saved["secret"])["server"] == saved
    assert "X-Key" in bench.page("/connections/")
    assert "secret" not in save_server(bench, secret=saved["secret"], remove_headers="on")["server"]
    assert "were removed" in bench.refusal("Hi", "mcp_servers", **using(saved))
    assert not [asked for asked in upstream.asked if asked.method == "POST"]


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
def test_header_values_are_kept_nowhere_even_when_the_upstream_echoes_them(bench, server, upstream, protocol):
    fields = using(server_with_token(bench)) | {"protocol": protocol, "stream": ""}
    step = {"type": "model_output", "content": [{"type": "text", "text": f"Sent {TOKEN}."}]}
    interaction = {"status": "completed", "steps": [step]}
    upstream.answer(chunk(f"Sent {TOKEN}.", finish="STOP") if protocol == "generate" else interaction)
    upstream.answer(error(400, f"Bad header: Bearer {TOKEN}"), 400)
    replies = [bench.ask("Hi", **fields), bench.ask("Again", **fields)]
    assert TOKEN in json.dumps(upstream.last_body)
    assert "Sent" in replies[0].text
    assert "Bad header" in replies[1].text

    pages = [bench.page(), bench.page("/connections/"), bench.page(f"/runs/{replies[0].id}/report/")]
    pages += [page for reply in replies for page in (reply.html, bench.page(f"/runs/{reply.id}/details/"))]
    tables = server.tables()
    rows = [server.sql(f'SELECT * FROM "{table}"') for table in tables]
    logs = [zlib.decompress(packed) for (packed,) in server.sql("SELECT packed FROM runs_eventlog")]
    assert TOKEN not in str([pages, rows, logs, server.output()])
