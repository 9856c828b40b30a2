import asyncio
import threading

import httpx
import pytest

from playground.core import outbound, proxies
from playground.core.addresses import GOOGLE_URL
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.transport import fetch_object
from tests.support.canned_server import canned_server


@pytest.fixture(autouse=True)
async def _fresh_clients():
    await outbound.close_clients()
    yield
    await outbound.close_clients()


@pytest.fixture
def upstream():
    with canned_server() as server:
        server.answer("", {"from": "upstream"})
        yield server


@pytest.fixture
def proxy(monkeypatch):
    """Forwards nothing. Every name resolves to loopback."""

    async def resolve(host):
        return ["127.0.0.1"]

    with canned_server() as server:
        server.answer("http://", {"from": "proxy"})
        monkeypatch.setenv("ALL_PROXY", server.url)
        monkeypatch.setattr(proxies, "resolve", resolve)
        yield server


async def fetch(url, trusted):
    return await fetch_object(outbound.client(trusted), Endpoint(url, ""), "models")


async def failure_of(url, trusted):
    with pytest.raises(UpstreamError) as raised:
        await fetch(url, trusted)
    return raised.value.failure


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_the_public_client_does_not_dial_loopback(upstream, host):
    assert (await failure_of(f"http://{host}:{upstream.server_port}", trusted=False)).kind == Kind.PRIVATE_ADDRESS
    assert upstream.asked == []


async def test_the_public_client_dials_what_is_judged_public(upstream, monkeypatch):
    monkeypatch.setattr(outbound, "is_public", lambda address: address == "127.0.0.1")
    assert await fetch(f"http://localhost:{upstream.server_port}", trusted=False) == {"from": "upstream"}


async def test_a_host_that_the_trusted_client_reached_stays_closed_to_the_public_one(upstream):
    assert await fetch(upstream.url, trusted=True) == {"from": "upstream"}
    assert (await failure_of(upstream.url, trusted=False)).kind == Kind.PRIVATE_ADDRESS


async def test_redirects_are_not_followed(upstream):
    upstream.answer("models", "", 307, {"Location": f"{upstream.url}/elsewhere"})
    assert (await failure_of(upstream.url, trusted=True)).kind == Kind.REDIRECT
    assert len(upstream.asked) == 1


@pytest.mark.parametrize("answer", [b"SSH-2.0-server\r\n", b"HTTP/1.1 500 \xb4\xed\r\nContent-Length: 0\r\n\r\n"])
async def test_an_answer_that_is_not_http_is_a_failure_like_any_other(answer):
    async def respond(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(answer)
        writer.close()

    async with await asyncio.start_server(respond, "127.0.0.1", 0) as server:
        failure = await failure_of(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", trusted=True)
    assert failure.message == "The answer is not valid HTTP."


async def test_cookies_are_not_kept(upstream):
    upstream.answer("", {}, headers={"Set-Cookie": "session=first-user; Path=/"})
    for _ in range(2):
        await fetch(f"http://localhost:{upstream.server_port}", trusted=True)
    assert [asked.headers["Cookie"] for asked in upstream.asked] == [None, None]


async def test_more_than_a_hundred_calls_can_be_open_at_once(upstream):
    upstream.before_answering = threading.Barrier(120, timeout=15).wait
    answers = await asyncio.gather(*(fetch(upstream.url, trusted=True) for _ in range(120)))
    assert answers == [{"from": "upstream"}] * 120


async def test_one_client_serves_several_event_loops(upstream):
    client = outbound.client(trusted=True)
    assert await asyncio.to_thread(asyncio.run, fetch(upstream.url, trusted=True)) == {"from": "upstream"}
    assert await fetch(upstream.url, trusted=True) == {"from": "upstream"}
    assert outbound.client(trusted=True) is client


async def test_a_trusted_call_goes_to_the_proxy_by_name_with_its_password(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("//", "//me:pw@"))
    assert await fetch("http://llm.test", trusted=True) == {"from": "proxy"}
    assert proxy.asked[0].target == "http://llm.test/v1beta/models"
    assert proxy.asked[0].headers["Proxy-Authorization"] == "Basic bWU6cHc="


async def test_loopback_never_goes_to_the_proxy(proxy, upstream):
    assert await fetch(upstream.url, trusted=True) == {"from": "upstream"}
    assert (await failure_of(upstream.url, trusted=False)).kind == Kind.PRIVATE_ADDRESS
    assert proxy.asked == []


async def test_the_proxy_is_no_way_to_a_private_address(proxy):
    assert (await failure_of("http://llm.test", trusted=False)).kind == Kind.PRIVATE_ADDRESS
    assert proxy.asked == []


async def test_anyone_may_use_a_private_proxy_which_is_given_the_judged_address(proxy, upstream, monkeypatch):
    monkeypatch.setattr(proxies, "is_public", lambda address: True)
    port = upstream.server_port
    assert await fetch(f"http://llm.test:{port}", trusted=False) == {"from": "proxy"}
    assert (await failure_of(f"https://llm.test:{port}", trusted=False)).kind == Kind.UNREACHABLE
    assert [(asked.method, asked.target) for asked in proxy.asked] == [
        ("GET", f"http://127.0.0.1:{port}/v1beta/models"),
        ("CONNECT", f"127.0.0.1:{port}"),
    ]


async def test_a_pinned_request_keeps_its_name_for_tls_and_its_body(proxy, monkeypatch):
    monkeypatch.setattr(proxies, "is_public", lambda address: True)
    pinned = await proxies.pin_to_public_address(httpx.Request("POST", "https://llm.test/a%2Fb", content=b"{}"))
    assert (str(pinned.url), pinned.content) == ("https://127.0.0.1/a%2Fb", b"{}")
    assert pinned.headers["Host"] == pinned.extensions["sni_hostname"] == "llm.test"


async def test_a_preset_service_is_left_for_the_proxy_to_look_up(proxy):
    unsent = httpx.Request("GET", f"{GOOGLE_URL}/v1beta/models")
    assert await proxies.pin_to_public_address(unsent) is unsent


async def test_a_socks_proxy_is_refused_in_words_and_not_bypassed(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http://", "socks5://me:hunter2@"))
    message = (await failure_of("http://llm.test", trusted=True)).message
    assert "http:// or https://" in message
    assert "hunter2" not in message


@pytest.mark.parametrize(
    ("variables", "url", "expected"),
    [
        ({}, "https://a.test", None),
        ({"HTTPS_PROXY": "http://p:1", "ALL_PROXY": "http://q:1"}, "https://a.test", "http://p:1"),
        ({"https_proxy": "p:1"}, "https://a.test", "http://p:1"),
        ({"HTTPS_PROXY": "http://p:1"}, "http://a.test", None),
        ({"HTTP_PROXY": "http://p:1"}, "http://a.test", "http://p:1"),
        ({"all_proxy": "p:1"}, "http://localhost:9", None),
        ({"all_proxy": "p:1"}, "http://[::1]:9", None),
        ({"all_proxy": "p:1", "NO_PROXY": "*"}, "https://a.test", None),
        ({"all_proxy": "p:1", "no_proxy": "b.test, .A.test"}, "https://x.a.test", None),
        ({"all_proxy": "p:1", "no_proxy": "a.test"}, "https://banana.test", "http://p:1"),
        ({"all_proxy": "p:1", "no_proxy": "a.test:443"}, "https://a.test", None),
        ({"all_proxy": "p:1", "no_proxy": "a.test:443"}, "https://a.test:8443", "http://p:1"),
        ({"all_proxy": "p:1", "no_proxy": "192.0.2.0/24"}, "http://192.0.2.7:4000", None),
        ({"all_proxy": "p:1", "no_proxy": "192.0.2.0/24"}, "http://198.51.100.7", "http://p:1"),
    ],
)
async def test_the_usual_variables_choose_the_proxy(monkeypatch, variables, url, expected):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert proxies.ProxyRules().proxy_for(httpx.URL(url)) == expected
