import base64
import io
import re
import wave

from playground.core import limits
from tests.support import files
from tests.support.upstream import chunk
from tests.support.workbench import Workbench


def inline(data, mime_type, **fields):
    return {"inlineData": {"mimeType": mime_type, "data": base64.b64encode(data).decode()}, **fields}


def too_large_to_inline(bench):
    return bench.upload("long.wav", files.wav().ljust(limits.INLINE_REQUEST_BYTES * 3 // 4, b"\0"))


def test_a_videos_options_reach_the_request_and_show_in_the_turn(bench, upstream):
    video = bench.upload("film.mp4", files.iso_media(b"isom"))
    options = {"resolution": "ultra_high", "start_seconds": "0,5", "end_seconds": "1m30s", "fps": "24"}
    bench.http.post(f"/files/{video}/options/", data=options).raise_for_status()
    upstream.say("Seen.")
    bench.ask("Look", attachments=video)
    part = upstream.last_body["contents"][0]["parts"][0]
    assert part["mediaResolution"] == {"level": "MEDIA_RESOLUTION_ULTRA_HIGH"}
    assert part["videoMetadata"] == {"startOffset": "0.5s", "endOffset": "90s", "fps": 24}
    assert "Ultra high resolution · 0:00.5 to 1:30 · 24 fps" in bench.page()


def test_streamed_l16_plays_as_one_wav_at_its_rate(bench, upstream):
    pieces = [bytes([number]) * 100 for number in range(200)]
    upstream.stream(*(chunk(inline(each, "audio/L16;codec=pcm;rate=24000")) for each in pieces), chunk(finish="STOP"))
    [url] = re.findall(r'<audio[^>]* src="([^"]+)"', bench.ask("Speak").html)
    with wave.open(io.BytesIO(bench.http.get(url).content)) as sound:
        assert (sound.getframerate(), sound.readframes(10**6)) == (24000, b"".join(pieces))


def test_drafts_documents_and_addresses_show_as_what_they_are(bench, upstream):
    linked = [{"fileData": {"fileUri": uri}} for uri in (f"{upstream.url}/film.mp4", "javascript:alert(1)")]
    draft = inline(files.image(), "image/png", thought=True)
    upstream.stream(chunk(draft, inline(files.PDF, "application/pdf"), *linked, finish="STOP"))
    reply = bench.ask("Make things")
    assert 'alt="Draft image"' in reply.html
    assert re.search(r"document-\w+\.pdf", reply.text)
    assert f'href="{upstream.url}/film.mp4"' in reply.html
    assert 'href="javascript' not in reply.html
    assert base64.b64encode(files.PDF).decode() not in reply.html
    assert len(upstream.asked) == 1


def test_a_large_file_goes_to_the_sandboxs_files_api_once(server, username):
    bench = Workbench(server, username).choose("Sandbox")
    remembered = "SELECT uri FROM files_remotecopy JOIN accounts_user AS u ON u.id = owner_id WHERE username = ?"
    assert bench.ask("What is this?", attachments=too_large_to_inline(bench)).status == "complete"
    [first] = server.sql(remembered, username)
    assert bench.ask("And again?", protocol="interactions", store="").status == "complete"
    assert server.sql(remembered, username) == [first]


def test_a_large_file_on_a_connection_without_a_files_api_says_so(bench, upstream):
    upstream.answer({"detail": "Not Found"}, 404)
    reply = bench.ask("What is this?", attachments=too_large_to_inline(bench))
    assert reply.status == "failed"
    assert "Files API" in reply.text
