import asyncio
from types import SimpleNamespace

import pytest
from django.core.handlers.asgi import ASGIHandler

from playground.core import body_limit, limits
from playground.core.body_limit import UPLOAD_PATH, BodyLimit

CHUNK = bytes(limits.MEGABYTE)
FILE_BYTES = 40 * limits.MEGABYTE
LIMITS = [("/", limits.FORM_BYTES), (UPLOAD_PATH, FILE_BYTES)]
COOKIES = []

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _signed_in_with_a_small_limit(monkeypatch, client, owner):
    monkeypatch.setattr(limits, "FILE_BYTES", FILE_BYTES)
    client.force_login(owner)
    COOKIES[:] = [(b"cookie", f"sessionid={client.cookies['sessionid'].value}".encode())]


@pytest.fixture
def room_for_ten_megabytes(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    free = limits.SPARE_DISK_BYTES + 3 * 10 * limits.MEGABYTE
    monkeypatch.setattr(body_limit.shutil, "disk_usage", lambda folder: SimpleNamespace(free=free))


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
    limited = app if isinstance(app, BodyLimit) else BodyLimit(app)
    await limited({"type": "http", "method": "POST", "path": path, "headers": headers + COOKIES}, receive, send)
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


@pytest.mark.parametrize("cookies", [[], [(b"cookie", b"sessionid=no-such-session")]])
async def test_only_a_signed_in_user_may_fill_the_disk_with_a_large_upload(cookies):
    COOKIES[:] = cookies
    (start, _), taken = await post(accept_everything, UPLOAD_PATH, FILE_BYTES, declared=True)
    assert (start["status"], taken) == (403, 0)


@pytest.mark.parametrize(("declared", "megabytes_taken"), [(True, 0), (False, 11)])
async def test_an_upload_that_the_disk_cannot_hold_is_refused_early(room_for_ten_megabytes, declared, megabytes_taken):
    (start, _), taken = await post(ASGIHandler(), UPLOAD_PATH, FILE_BYTES, declared=declared)
    assert (start["status"], taken) == (507, megabytes_taken * limits.MEGABYTE)


async def test_uploads_under_way_count_against_the_free_space_until_they_end(room_for_ten_megabytes):
    async def slow(scope, receive, send):
        await asyncio.sleep(0)
        await accept_everything(scope, receive, send)

    async def status():
        return (await post(app, UPLOAD_PATH, 6 * limits.MEGABYTE, declared=True))[0][0]["status"]

    app = BodyLimit(slow)
    assert await asyncio.gather(status(), status()) == [200, 507]
    assert await status() == 200


async def test_a_socket_passes_untouched():
    seen = []

    async def app(*arguments):
        seen.append(arguments)

    await BodyLimit(app)({"type": "websocket"}, "receive", "send")
    assert seen == [({"type": "websocket"}, "receive", "send")]
