"""The resumable upload, and files.get, files.list and files.delete."""

import asyncio
import base64
import json
from datetime import UTC, datetime

from aiohttp import web

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FILES, File, Upload

PATH = "/{version:v1beta|v1}/files"
UPLOAD_PATH = "/upload" + PATH
MAX_FILE_BYTES = 2 * 1024**3
MAX_METADATA_BYTES = 4096
MAX_LISTED = 100
READ_BYTES = 1 << 16


def continues_upload(request: web.Request) -> bool:
    """An upload's URL is its own credential, so Google asks for no key there."""
    return request.match_info.handler is upload and "upload_id" in request.query


async def upload(request: web.Request) -> web.Response:
    commands = {word.strip() for word in request.headers.get("X-Goog-Upload-Command", "").lower().split(",")}
    if continues_upload(request):
        return await _continue(request, commands)
    if request.headers.get("X-Goog-Upload-Protocol") != "resumable" or commands != {"start"}:
        raise Refusal("The sandbox takes resumable uploads only. Start with X-Goog-Upload-Command: start.")
    size = _count(request, "X-Goog-Upload-Header-Content-Length")
    _check_size(size or 0)
    metadata = await _metadata(request)
    mime_type = request.headers.get("X-Goog-Upload-Header-Content-Type") or metadata.get("mimeType")
    name = metadata.get("displayName") or metadata.get("display_name") or ""
    upload_id = request.app[FILES].begin(Upload(str(mime_type or "application/octet-stream"), str(name), size))
    url = request.url.with_query(upload_id=upload_id, upload_protocol="resumable")
    return web.Response(headers={"X-Goog-Upload-URL": str(url), "X-Goog-Upload-Status": "active"})


async def get_file(request: web.Request) -> web.Response:
    file = await asyncio.to_thread(request.app[FILES].get, request.match_info["file"])
    return web.json_response(_describe(file, request))


async def list_files(request: web.Request) -> web.Response:
    files = (await asyncio.to_thread(request.app[FILES].newest_first))[:MAX_LISTED]
    return web.json_response({"files": [_describe(file, request) for file in files]} if files else {})


async def delete_file(request: web.Request) -> web.Response:
    await asyncio.to_thread(request.app[FILES].delete, request.match_info["file"])
    return web.json_response({})


async def _continue(request: web.Request, commands: set[str]) -> web.Response:
    store, upload_id = request.app[FILES], request.query["upload_id"]
    started = store.upload(upload_id)
    if commands == {"cancel"}:
        store.end(upload_id)
        return web.Response(headers={"X-Goog-Upload-Status": "cancelled"})
    if not commands <= {"upload", "finalize", "query"}:
        raise Refusal("X-Goog-Upload-Command must be upload, finalize, query or cancel.")
    if "upload" in commands:
        await _receive(request, started)
    if "finalize" not in commands:
        headers = {"X-Goog-Upload-Status": "active", "X-Goog-Upload-Size-Received": str(started.received)}
        return web.Response(headers=headers)
    store.end(upload_id)
    if not started.received:
        raise Refusal("The file is empty.")
    if started.declared_size not in (None, started.received):
        raise Refusal(f"The upload has {started.received} bytes, but {started.declared_size} were declared.")
    file = await asyncio.to_thread(store.add, started)
    return web.json_response({"file": _describe(file, request)}, headers={"X-Goog-Upload-Status": "final"})


async def _receive(request: web.Request, started: Upload) -> None:
    if _count(request, "X-Goog-Upload-Offset") != started.received:
        raise Refusal(f"X-Goog-Upload-Offset must be {started.received}, the number of bytes received so far.")
    async for chunk in request.content.iter_chunked(READ_BYTES):
        _check_size(started.received + len(chunk))
        started.received += len(chunk)
        started.digest.update(chunk)


async def _metadata(request: web.Request) -> Json:
    body = await request.read()
    if len(body) > MAX_METADATA_BYTES:
        raise Refusal(f"A file's metadata may be {MAX_METADATA_BYTES} bytes at most.")
    try:
        return dict(json.loads(body or "{}").get("file", {}))
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise Refusal('Invalid JSON payload received. The body must be {"file": {…}}.') from None


def _count(request: web.Request, header: str) -> int | None:
    text = request.headers.get(header)
    if text is not None and not (text.isdecimal() and len(text) < 20):
        raise Refusal(f"{header} must be a whole number that is not negative.")
    return None if text is None else int(text)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file exceeds the limit of {MAX_FILE_BYTES} bytes.")


def _describe(file: File, request: web.Request) -> Json:
    return {
        "name": f"files/{file.id}",
        **({"displayName": file.display_name} if file.display_name else {}),
        "mimeType": file.mime_type,
        "sizeBytes": str(file.size),
        "createTime": _timestamp(file.created),
        "updateTime": _timestamp(file.created),
        "expirationTime": _timestamp(file.expires),
        # Google encodes the hash's hexadecimal text, not its bytes.
        "sha256Hash": base64.b64encode(file.sha256.encode()).decode(),
        "uri": f"{request.url.origin()}/{request.match_info['version']}/files/{file.id}",
        "state": "ACTIVE" if file.active else "PROCESSING",
        "source": "UPLOADED",
    }


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
