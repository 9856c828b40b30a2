import asyncio
import io
from datetime import timedelta

import httpx
import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from playground.core import limits, outbound
from playground.files.models import RemoteCopy
from playground.files.store import store_upload
from playground.gemini import files_api
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.runs.jobs import Job, Prompt
from playground.runs.uploads import Upload, with_large_files_uploaded
from tests.support import files

pytestmark = pytest.mark.django_db(transaction=True)

BASE = "https://gateway.test/gemini"
KEY = "a-key-that-is-long-enough"
LARGE = files.iso_media(b"isom").ljust(4000, b"\1")
SMALL = files.iso_media(b"isom").ljust(1000, b"\2")


class FakeFilesApi:
    def __init__(self):
        self.requests, self.uploads, self.mishaps = [], [], {}
        self.upload_url, self.final_state = f"{BASE}/upload/v1beta/files?upload_id=1", {"state": "ACTIVE"}

    async def __call__(self, request):
        self.requests.append(request)
        if mishap := self.mishaps.get(len(self.requests)):
            return await mishap() if callable(mishap) else mishap
        command, name = request.headers.get("x-goog-upload-command"), f"files/f{len(self.uploads)}"
        expiry = (timezone.now() + timedelta(hours=48)).strftime("%Y-%m-%dT%H:%M:%S.123456789Z")
        file = {"name": name, "uri": f"{BASE}/v1beta/{name}", "expirationTime": expiry}
        if request.method == "GET":
            return httpx.Response(200, json=file | self.final_state)
        if command == "start":
            assert request.url == f"{BASE}/upload/v1beta/files"
            self.uploads.append(b"")
            return httpx.Response(200, headers={"x-goog-upload-url": self.upload_url})
        if command == "query":
            return httpx.Response(200, headers={"x-goog-upload-size-received": str(len(self.uploads[-1]))})
        assert int(request.headers["x-goog-upload-offset"]) == len(self.uploads[-1])
        assert int(request.headers["content-length"]) == len(request.content)
        self.uploads[-1] += request.content
        return httpx.Response(200, json={"file": file | {"state": "PROCESSING"}} if "finalize" in command else None)


@pytest.fixture
def api(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    fake = FakeFilesApi()
    monkeypatch.setattr(outbound, "client", lambda trusted: httpx.AsyncClient(transport=httpx.MockTransport(fake)))
    monkeypatch.setattr(limits, "INLINE_REQUEST_BYTES", 3000)
    monkeypatch.setattr(files_api, "PIECE_BYTES", 1024)
    monkeypatch.setattr(files_api, "RETRY_SECONDS", (0, 0))
    return fake


def job_for(user, *contents, key=KEY, protocol="generate", text="Look"):
    prompt = Prompt(text, [store_upload(user, "film.mp4", io.BytesIO(content)) for content in contents])
    settings = Settings(protocol=protocol)
    return Job(
        user=user,
        connection=None,
        facts=None,
        endpoint=Endpoint(BASE, key),
        is_trusted=False,
        settings=settings,
        request=ADAPTERS[protocol].build_request(settings, [Message("user", prompt.content())]),
        files={str(file.pk): file for file in prompt.files},
    )


def send(job, on_progress=lambda upload: None, **options):
    return async_to_sync(with_large_files_uploaded)(job, job.request, on_progress=on_progress, **options)


def failure_of(job):
    with pytest.raises(UpstreamError) as raised:
        send(job)
    assert not RemoteCopy.objects.exists()
    return raised.value.failure


def test_files_that_fit_stay_inline_unless_the_text_crowds_them_out(api, owner):
    job = job_for(owner, SMALL)
    assert send(job) is job.request
    assert not api.requests
    send(job_for(owner, SMALL, text="x" * 2000))
    assert api.uploads == [SMALL]


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
def test_only_the_largest_goes_through_the_files_api(api, owner, protocol):
    progress = []
    body = send(job_for(owner, SMALL, LARGE, protocol=protocol), progress.append).body
    assert api.uploads == [LARGE]
    assert f"{BASE}/v1beta/files/f1" in str(body)
    assert str(body).count("'attachment'") == 1
    assert progress == [*(Upload("film.mp4", percent) for percent in (0, 25, 50, 75, 100)), None]
    assert {request.headers["x-goog-api-key"] for request in api.requests} == {KEY}


def test_an_upload_is_reused_until_it_expires_or_the_key_or_user_changes(api, owner, outsider):
    assert send(job_for(owner, LARGE)).body == send(job_for(owner, LARGE)).body
    assert len(api.uploads) == 1
    RemoteCopy.objects.update(expires_at=timezone.now() + timedelta(minutes=5))
    assert "files/f2" in str(send(job_for(owner, LARGE)).body)
    assert "files/f3" in str(send(job_for(owner, LARGE, key="another-key")).body)
    assert "files/f4" in str(send(job_for(outsider, LARGE)).body)
    assert "files/f5" in str(send(job_for(owner, LARGE), afresh=True).body)
    assert "files/f5" in str(send(job_for(owner, LARGE)).body)
    assert KEY not in str(list(RemoteCopy.objects.values()))


def test_a_failed_piece_is_sent_again_from_where_the_upstream_stands(api, owner):
    api.mishaps = {3: httpx.Response(503)}
    send(job_for(owner, LARGE))
    assert api.uploads == [LARGE]


@pytest.mark.parametrize("status", [404, 405, 501, 200])
def test_a_connection_without_a_files_api_says_so(api, owner, status):
    api.mishaps = {1: httpx.Response(status, text="Not here")}
    assert failure_of(job_for(owner, LARGE)).kind == Kind.NO_FILES_API


@pytest.mark.parametrize(
    "url", ["https://other.test/", "http://gateway.test/", "https://gateway.test:8443/", "//x.test"]
)
def test_nothing_is_sent_to_an_upload_url_of_another_origin(api, owner, url):
    api.upload_url = url
    assert "another server" in failure_of(job_for(owner, LARGE)).message
    assert len(api.requests) == 1


def test_a_file_that_cannot_be_processed_fails_in_the_upstreams_words_without_the_key(api, owner):
    api.final_state = {"state": "FAILED", "error": {"message": f"Bad codec for {KEY}"}}
    assert failure_of(job_for(owner, LARGE)).message == "Bad codec for [key hidden]"


def test_cancelling_ends_the_upload(api, owner):
    job, progress = job_for(owner, LARGE), []

    async def cancel_at_the_second_piece():
        task = asyncio.create_task(with_large_files_uploaded(job, job.request, on_progress=progress.append))
        api.mishaps = {3: lambda: task.cancel() and asyncio.Event().wait()}
        await asyncio.wait([task])
        return task.cancelled()

    assert async_to_sync(cancel_at_the_second_piece)()
    assert (len(api.requests), progress[-1]) == (3, None)
