import base64
import hashlib
import io
from datetime import timedelta

import pytest
from google.genai import errors

from playground.sandbox.files import store

UPLOADS = "/upload/v1beta/files"


async def upload(google, data, mime_type):
    return await google.client.files.upload(file=io.BytesIO(data), config={"mime_type": mime_type})


async def describe(google, file):
    reply = await google.client.models.generate_content(model="gemini-3.5-flash", contents=[file, "[sandbox: rate=0]"])
    return reply.text


def start(api, size):
    return {
        "x-goog-api-key": api.key,
        "X-Goog-Upload-Protocol": "resumable",
        "X-Goog-Upload-Command": "start",
        "X-Goog-Upload-Header-Content-Length": str(size),
    }


async def test_the_sdk_uploads_in_chunks_uses_lists_and_deletes_a_file(google):
    data = bytes(9_000_000)
    file = await upload(google, data, "application/pdf")

    assert base64.b64decode(file.sha256_hash).decode() == hashlib.sha256(data).hexdigest()
    assert file.expiration_time - file.create_time == timedelta(hours=48)
    assert "9,000,000 bytes, uploaded" in await describe(google, file)
    assert [listed.name async for listed in await google.client.files.list()] == [file.name]
    await google.client.files.delete(name=file.name)
    with pytest.raises(errors.ClientError, match="403 PERMISSION_DENIED"):
        await describe(google, file)


async def test_a_video_is_processed_then_active_then_expired(google, monkeypatch):
    monkeypatch.setattr(store, "PROCESSING_SECONDS", 3600)
    file = await upload(google, b"video", "video/mp4")
    assert file.state == "PROCESSING"
    with pytest.raises(errors.ClientError, match="FAILED_PRECONDITION"):
        await describe(google, file)

    monkeypatch.setattr(store, "PROCESSING_SECONDS", 0)
    assert (await google.client.files.get(name=file.name)).state == "ACTIVE"

    monkeypatch.setattr(store, "LIFETIME_SECONDS", 0)
    with pytest.raises(errors.ClientError, match="403 PERMISSION_DENIED"):
        await describe(google, file)


async def test_an_upload_needs_the_key_only_to_start_and_checks_offsets_and_size(api):
    async with api.session.post(api.url + UPLOADS, headers=start(api, 6)) as started:
        path = started.headers["X-Goog-Upload-URL"].removeprefix(api.url)

    async def send(command, offset):
        headers = {"X-Goog-Upload-Command": command, "X-Goog-Upload-Offset": str(offset)}
        return await api.request("POST", path, headers, data=b"12")

    assert (await api.request("POST", UPLOADS, start(api, 6) | {"x-goog-api-key": ""})).status == 403
    assert "exceeds the limit" in (await api.request("POST", UPLOADS, start(api, 2**31 + 1))).error["message"]
    assert (await send("upload", 0)).status == 200
    assert "must be 2" in (await send("upload", 0)).error["message"]
    assert "4 bytes, but 6" in (await send("upload, finalize", 2)).error["message"]
    assert (await send("upload", 4)).status == 404


def test_the_oldest_files_make_room(monkeypatch):
    monkeypatch.setattr(store, "MAX_FILES", 2)
    files = store.FileStore()
    added = [files.add(store.Upload("text/plain", "", None)) for _ in range(3)]

    assert files.newest_first() == added[:0:-1]
