import pytest
from django.core.handlers.asgi import ASGIHandler

from playground.core import limits
from playground.core.body_limit import UPLOAD_PATH, BodyLimit

CHUNK = bytes(limits.MEGABYTE)
LIMITS = [("/", limits.FORM_BYTES), (UPLOAD_PATH, limits.FILE_BYTES)]


async def accept_everything(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await send({"type": "http.response.start", "status": 200})


async def post(app, path, size, *, declared):
    """Returns what was sent back, and how many bytes the server took."""
    sent, taken = [], 0

    async def receive():
        nonlocal taken
        body = CHUNK[: size - taken]
        taken += len(body)
        return {"type": "http.request", "body": body, "more_body": taken < size}

    async def send(message):
        sent.append(message)

    headers = [(b"content-length", str(size).encode())] if declared else []
    await BodyLimit(app)({"type": "http", "method": "POST", "path": path, "headers": headers}, receive, send)
    return sent, taken


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("path", "limit"), LIMITS)
async def test_a_body_at_the_limit_passes(path, limit, declared):
    sent, taken = await post(accept_everything, path, limit, declared=declared)
    assert ([message["status"] for message in sent], taken) == ([200], limit)


@pytest.mark.parametrize(("path", "limit"), LIMITS)
async def test_a_declared_excess_is_refused_before_any_byte_is_read(path, limit):
    (start, body), taken = await post(ASGIHandler(), path, limit + len(CHUNK), declared=True)
    assert (start["status"], taken) == (413, 0)
    assert f"{limit // limits.MEGABYTE} MB".encode() in body["body"]


@pytest.mark.parametrize(("path", "limit"), LIMITS)
async def test_a_chunked_body_is_refused_once_as_it_crosses_the_limit(path, limit):
    (start, _), taken = await post(ASGIHandler(), path, limit * 10, declared=False)
    assert (start["status"], taken) == (413, limit + len(CHUNK))


async def test_a_socket_passes_untouched():
    seen = []

    async def app(*arguments):
        seen.append(arguments)

    await BodyLimit(app)({"type": "websocket"}, "receive", "send")
    assert seen == [({"type": "websocket"}, "receive", "send")]
