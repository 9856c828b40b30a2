import io
import uuid
import wave

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.template.loader import render_to_string

from playground.files.serving import CHUNK_BYTES
from playground.files.store import store_generated
from tests.support import files


@pytest.mark.parametrize("path", ["", "thumbnail/"])
@pytest.mark.parametrize("who", ["outsider", "administrator"])
def test_only_the_owner_can_open_a_file(attach, client, request, who, path):
    user = request.getfixturevalue(who)
    url = attach("a.png", files.image()).get_absolute_url() + path
    attach("the same bytes.png", files.image(), user)
    assert client.get(url).status_code == 302
    client.force_login(user)
    assert client.get(url).status_code == client.get(f"/files/{uuid.uuid4()}/{path}").status_code == 404


@pytest.mark.parametrize(
    ("mime_type", "served_as", "disposition"),
    [
        ("image/png", "image/png", "inline"),
        ("audio/m4a", "audio/mp4", "inline"),
        ("video/mp4", "video/mp4", "inline"),
        *[
            (active, "application/octet-stream", "attachment")
            for active in ("text/html", "image/svg+xml", "text/xml", "text/javascript", "application/pdf", "image/heic")
        ],
        ("image/png;,text/html", "image/png", "inline"),
    ],
)
def test_nothing_is_served_as_active_content(owner, signed_in, mime_type, served_as, disposition):
    response = signed_in.get(store_generated(owner.pk, b"<script>alert(1)</script>", mime_type).get_absolute_url())
    assert response["Content-Type"] == served_as
    assert response["Content-Disposition"].startswith(disposition)
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response["Content-Security-Policy"]
    assert response["Cache-Control"].startswith("private")
    assert "Cookie" in response["Vary"]


@pytest.mark.parametrize(
    ("header", "status", "content_range", "body"),
    [
        ("bytes=2-4", 206, "bytes 2-4/10", b"234"),
        ("bytes=7-", 206, "bytes 7-9/10", b"789"),
        ("bytes=-2", 206, "bytes 8-9/10", b"89"),
        ("bytes=8-999", 206, "bytes 8-9/10", b"89"),
        ("bytes=10-", 416, "bytes */10", b""),
        ("bytes=0-1,4-5", 200, None, b"0123456789"),
        ("bytes=-", 200, None, b"0123456789"),
    ],
)
def test_a_range_is_answered_with_those_bytes(attach, signed_in, header, status, content_range, body):
    response = signed_in.get(attach("a.txt", b"0123456789").get_absolute_url(), headers={"Range": header})
    assert (response.status_code, response.get("Content-Range"), response.content) == (status, content_range, body)


@pytest.mark.django_db(transaction=True)
def test_a_big_file_streams_in_pieces_without_a_database_connection(attach, signed_in, monkeypatch):
    data = files.wav(seconds=100)
    url = attach("long.wav", data).get_absolute_url()
    closed = []
    monkeypatch.setattr(connection, "close", lambda: closed.append(True))
    response = signed_in.get(url, headers={"Range": "bytes=5-"})
    assert closed

    async def pieces():
        return [piece async for piece in response.streaming_content]

    received = async_to_sync(pieces)()
    assert b"".join(received) == data[5:]
    assert max(map(len, received)) == CHUNK_BYTES


def test_bare_samples_play_as_a_wav_file_at_their_rate(owner, signed_in):
    samples = bytes(range(200))
    url = store_generated(owner.pk, samples, "audio/L16;codec=pcm;rate=16000").get_absolute_url()
    whole = signed_in.get(url).content
    with wave.open(io.BytesIO(whole)) as sound:
        assert (sound.getframerate(), sound.getnchannels(), sound.readframes(1000)) == (16000, 1, samples)
    for first, last in [(0, 9), (40, 49), (100, 109)]:
        assert signed_in.get(url, headers={"Range": f"bytes={first}-{last}"}).content == whole[first : last + 1]


def test_a_finished_wav_file_gets_no_second_header(owner, signed_in):
    assert signed_in.get(store_generated(owner.pk, files.wav(), "audio/l16").get_absolute_url()).content == files.wav()


@pytest.mark.parametrize(
    ("data", "mime_type", "shown"),
    [
        (files.image(size=(1200, 40)), "image/png", 'width="1200" height="40"'),
        (b"\0\0", "audio/L16;rate=24000", '<audio controls preload="metadata"'),
        (b"\0\0", "video/mp4", "<video"),
        (b"damaged", "image/png", ".png"),
        (b"<svg/>", "image/svg+xml", " download>"),
    ],
    ids=["image", "speech", "video", "damaged", "svg"],
)
def test_generated_media_is_shown_as_what_it_is(owner, stored_files, data, mime_type, shown):
    assert shown in render_to_string("files/_media.html", {"attachment": store_generated(owner.pk, data, mime_type)})
