"""Going past each limit on a real server whose memory is capped."""

import http.client
import io
import json
import resource
import struct
import zipfile
import zlib
from contextlib import closing

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from playground.core import limits
from playground.gemini.sse import EVENT_BYTES
from tests.support import dataset_files, imports
from tests.support.api import WHOLE, new_token
from tests.support.server import Server
from tests.support.upstream import PAUSE, chunk, fake_upstream
from tests.support.workbench import PATIENCE_SECONDS, Workbench, text_of

pytestmark = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can cap a running process.")

MEGABYTE = limits.MEGABYTE
HEADROOM_BYTES = 500 * MEGABYTE


@pytest.fixture(scope="module")
def upstream():
    with fake_upstream() as running:
        yield running


@pytest.fixture(scope="module")
def capped(tmp_path_factory, upstream):
    with Server(tmp_path_factory.mktemp("capped") / "data") as server:
        server.create_user("ada", admin=True)
        bench = Workbench(server, "ada").connect_to(upstream.url)
        cap = psutil.Process(server.process.pid).memory_info().data + HEADROOM_BYTES
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        with closing(bench.http):
            yield bench


@pytest.fixture
def bench(capped, upstream):
    """Afterwards, the server must still run a prompt."""
    capped.start_over()
    yield capped
    capped.start_over()
    upstream.say("Still here.")
    assert "Still here." in capped.ask("Hello").text
    assert "MemoryError" not in capped.server.output()


def answer_to_announcing(bench, path, size, **headers):
    """No byte of the body is sent, so the refusal cannot have waited for it."""
    cookie = f"sessionid={bench.http.cookies['sessionid']}"
    with closing(http.client.HTTPConnection("127.0.0.1", bench.server.port, timeout=PATIENCE_SECONDS)) as connection:
        connection.request("POST", path, headers={"Content-Length": str(size), "Cookie": cookie, **headers})
        response = connection.getresponse()
        return response.status, response.read().decode()


def page_after(bench, path, field, name, content):
    return text_of(bench.http.post(path, files={field: (name, content)}, follow_redirects=True).text)


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + imports.PNG_BYTES[24:29]
    return imports.PNG_BYTES[:12] + header + struct.pack(">I", zlib.crc32(header)) + imports.PNG_BYTES[33:]


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(bench):
    token = {"x-goog-api-key": new_token(bench.http, "Fake")}
    for path, size, named, headers in [
        ("/run/", limits.FORM_BYTES + 1, "32 MB", {}),
        ("/files/upload/", limits.FILE_BYTES + MEGABYTE, "2000 MB", {}),
        ("/import/", limits.FILE_BYTES + MEGABYTE, "2000 MB", {}),
        ("/webhooks/in/anything", limits.INBOX_BODY_BYTES + 1, "64 KB", {}),
        (WHOLE, limits.API_BODY_BYTES + 1, "104857600 bytes", token),
    ]:
        status, text = answer_to_announcing(bench, path, size, **headers)
        assert status == 413
        assert named in text


def test_a_prompt_that_is_too_long_and_json_that_is_too_deep_are_refused_beside_their_fields(bench):
    assert "2000000" in bench.refusal("a" * (limits.PROMPT_CHARACTERS + 1), "prompt").replace(",", "")
    assert "64" in bench.refusal("Hello", "extra", extra='{"a":' + "[" * 200_000 + "]" * 200_000 + "}")


def test_an_attachment_that_is_too_large_is_refused(bench):
    assert "80 million pixels" in page_after(bench, "/files/upload/", "file", "a.png", png_claiming(60_000, 60_000))
    assert "20 MB" in page_after(bench, "/files/upload/", "file", "a.txt", b"a" * (limits.TEXT_FILE_BYTES + 1))


def test_an_import_that_unpacks_too_far_or_has_too_many_turns_is_refused(bench, upstream):
    upstream.say("Hello.")
    bench.ask("Hello")
    export = bench.http.get(f"/conversations/{bench.position['conversation']}/export/json/").content
    with zipfile.ZipFile(bomb := io.BytesIO(export), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("files/zeros", bytes(64 * MEGABYTE))
    assert "250 times its size" in page_after(bench, "/import/", "uploads", "export.zip", bomb.getvalue())

    chat = imports.studio(*[imports.user("a"), imports.model("b")] * (limits.IMPORT_TURNS // 2 + 1))
    assert "10,000 turns" in page_after(bench, "/import/", "uploads", "Chat", imports.as_bytes(chat))


def test_a_dataset_past_a_limit_is_refused_on_its_page(bench):
    def refusal(name, content):
        return page_after(bench, "/datasets/upload/", "file", name, content)

    assert "larger than 20 MB. Split it" in refusal("a.csv", b"a\n" * (limits.FORM_BYTES // 2 + 1))
    assert "more than 50,000 rows" in refusal("a.csv", b"a,b\n" + b"1,2\n" * 1_000_000)
    assert "longer than 2,000,000 characters" in refusal("a.jsonl", b'{"a": [' + b"1," * 9_000_000 + b"1]}")
    sheet = dataset_files.with_sheet_xml(" " * (limits.DATASET_UNPACKED_BYTES + 1))
    assert "unpacks to more than 100 MB" in refusal("a.xlsx", sheet)


def test_an_event_that_is_too_large_or_too_deep_ends_the_reply_and_keeps_its_text(bench, upstream):
    upstream.stream(chunk("So far"), b"data: ", *[b"a" * MEGABYTE] * (EVENT_BYTES // MEGABYTE + 1))
    reply = bench.ask("Hello")
    assert "So far" in reply.text
    assert "larger than 128 MB" in reply.text

    upstream.stream(chunk("So far"), b'data: {"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n\n")
    reply = bench.ask("Hello")
    assert "So far" in reply.text
    assert "128 levels" in reply.text


def test_a_run_past_those_allowed_at_once_is_refused(bench, upstream):
    running = []
    for _ in range(limits.RUNS_AT_ONCE_PER_USER):
        upstream.stream(PAUSE, chunk("Done.", finish="STOP"))
        bench.start_over()
        running.append(bench.start("Hello"))
    bench.start_over()
    refused = bench.post("/run/", prompt="One more")
    for _ in running:
        upstream.resume()

    assert refused.status_code == 422
    assert "32 replies running, which is the limit" in refused.text
    assert {bench.ended(run_id).status for run_id in running} == {"complete"}


def closing_after(bench, messages):
    with bench.socket() as socket, pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        for message in messages:
            socket.send(json.dumps(message))
        while True:
            socket.recv(PATIENCE_SECONDS)
    return closed.value.rcvd


def test_a_socket_is_closed_for_a_message_that_is_too_large_or_for_too_many(bench):
    assert "4096 bytes" in closing_after(bench, [{"ping": "a" * limits.SOCKET_MESSAGE_BYTES}]).reason
    flood = [{"leave": 1}] * (limits.SOCKET_MESSAGES + 1)
    assert closing_after(bench, flood).reason == "Send at most 2,000 messages in 10 seconds."
