import json

import pytest

from playground.gemini.endpoint import MASK, Endpoint
from playground.gemini.extra import HIDDEN_HEADER, hide_headers
from playground.gemini.settings import Settings
from tests.support.recordings import ADAPTER, events, play

TOKEN = "made-up/token-0123456789"
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
SERVER = {"type": "mcp_server", "name": "docs", "url": "https://mcp.example.com/"}


def test_a_stored_request_names_its_headers_without_their_values():
    request = ADAPTER.build_request(Settings(tools=[SERVER | {"secret": "1"}]), [], {"1": HEADERS})
    [stored] = request.without_history()["tools"][0]["mcpServers"]
    assert stored["streamableHttpTransport"]["headers"] == {"Authorization": HIDDEN_HEADER}
    assert TOKEN in json.dumps(request.body)


@pytest.mark.parametrize("wrap", [lambda tools: tools, lambda tools: {"interaction": tools}])
async def test_headers_that_an_upstream_echoes_are_not_passed_on(wrap):
    [text] = (await play(events(wrap({"tools": [SERVER | {"headers": HEADERS}]})))).texts
    assert json.loads(text) == wrap({"tools": [SERVER | {"headers": {"Authorization": HIDDEN_HEADER}}]})


def test_a_parameter_named_headers_is_no_secret():
    body = {"tools": [{"type": "function", "parameters": {"properties": {"headers": {"type": "object"}}}}]}
    assert hide_headers(body) is body


@pytest.mark.parametrize("key", ["", "made-up-key-0123456789"])
def test_other_secrets_are_hidden_like_the_key(key):
    endpoint = Endpoint("http://upstream.test", key, other_secrets=(f"Bearer {TOKEN}", "pin1", ""))
    assert endpoint.scrub_error({"error": [f"Bearer {TOKEN}, {TOKEN}, pin1"]}) == {"error": [", ".join([MASK] * 3)]}
    assert endpoint.scrub_output(TOKEN.replace("/", "\\/") + " pin1") == f"{MASK} pin1"


def test_a_content_type_header_leaves_answers_alone():
    values = ("application/json", "application/json, text/event-stream")
    assert Endpoint("http://upstream.test", "", other_secrets=values).scrub_output(values[1]) == values[1]
