import pytest

from playground.operations.origin import SameOriginOnly


@pytest.mark.parametrize(
    ("scheme", "host", "origin", "admitted"),
    [
        ("ws", "127.0.0.1:8000", "http://127.0.0.1:8000", True),
        ("ws", "[::1]:8000", "http://[::1]:8000", True),
        ("wss", "localhost:443", "https://localhost", True),
        ("ws", "127.0.0.1:8000", "https://play.example", True),
        ("ws", "127.0.0.1:8000", "http://127.0.0.1:8001", False),
        ("ws", "127.0.0.1:8000", "https://127.0.0.1:8000", False),
        ("ws", "127.0.0.1:8000", "http://play.example", False),
        ("ws", "other.example", "http://other.example", False),
        ("ws", "127.0.0.1:8000", "null", False),
        ("ws", "127.0.0.1:8000", "http://[", False),
        ("ws", "127.0.0.1:8000", "", False),
    ],
)
async def test_a_socket_opens_only_from_our_own_scheme_host_and_port(settings, scheme, host, origin, admitted):
    settings.PUBLIC_URL = "https://play.example"
    sent = []

    async def accept(scope, receive, send):
        await send({"type": "websocket.accept"})

    async def receive():
        return {"type": "websocket.connect"}

    async def send(message):
        sent.append(message["type"])

    scope = {"scheme": scheme, "headers": [(b"host", host.encode()), (b"origin", origin.encode())]}
    await SameOriginOnly(accept)(scope, receive, send)
    assert sent == ["websocket.accept" if admitted else "websocket.close"]
