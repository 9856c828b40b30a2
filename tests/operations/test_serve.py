import re
import signal
import socket
import subprocess
from urllib.parse import urljoin

import pytest

from tests.support.server import MANAGE, PASSWORD, ROOT, Server, free_port


def only_line(result):
    assert result.returncode == 1
    [line] = (result.stdout + result.stderr).splitlines()
    return line


def test_a_first_start_prepares_a_private_folder_and_a_second_skips_that(tmp_path):
    server = Server(tmp_path / "my 数据 ?#%", prepared=False)
    with server:
        assert server.client().get("/healthz").text == "ok\n"
        assert [path for path in (server.data_dir, *server.data_dir.iterdir()) if path.stat().st_mode & 0o077] == []
    manifest = server.data_dir / "static" / "staticfiles.json"
    collected = manifest.stat().st_mtime_ns
    with server:
        assert server.output().count("Preparing the database") == 1
        assert manifest.stat().st_mtime_ns == collected


def test_static_files_are_collected_again_when_they_have_changed(tmp_path):
    server = Server(tmp_path / "data")
    (server.data_dir / "static" / "fingerprint").write_text("of an older version")
    (server.data_dir / "static" / "favicon.svg").write_text("old")
    with server:
        assert server.client().get("/static/favicon.svg").content == (ROOT / "static" / "favicon.svg").read_bytes()


def test_a_module_and_its_imports_are_hashed_compressed_and_cached_for_good(server):
    client = server.client()
    entry = re.search(r"/static/js/page\.\w+\.js", client.get("/accounts/login/").text)[0]
    imported = re.search(r'from "(.+?)"', client.get(entry).text)[1]
    for url in (entry, urljoin(entry, imported)):
        headers = client.get(url).headers
        assert "immutable" in headers["Cache-Control"]
    assert headers["Content-Encoding"] == "gzip"
    assert [path.name for path in server.data_dir.glob("static/django_htmx/**/*4.min.js")] == []


@pytest.mark.parametrize("command", [["serve", "--port"], ["runserver"]])
def test_a_busy_port_gets_one_line(server, command):
    assert f"Port {server.port} is already in use" in only_line(server.manage(*command, str(server.port)))


def test_a_second_server_on_one_folder_gets_one_line(server):
    assert "set PLAYGROUND_DATA_DIR" in only_line(server.manage("serve", "--port", str(free_port())))


def test_a_faulty_variable_gets_one_line(server):
    environment = server.environment | {"PLAYGROUND_PUBLIC_URL": "play.example"}
    result = subprocess.run([*MANAGE, "serve"], env=environment, capture_output=True, text=True)
    assert only_line(result).startswith("PLAYGROUND_PUBLIC_URL must be")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_server_although_a_request_is_open(own_server, number):
    with socket.create_connection(("127.0.0.1", own_server.port)) as stalled:
        stalled.sendall(b"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        own_server.client().get("/healthz")
        own_server.process.send_signal(number)
        assert own_server.process.wait(30) == 0
    assert "Traceback" not in own_server.output()


def test_a_killed_server_starts_again_with_its_users_signed_in(own_server):
    own_server.create_user("ada")
    client = own_server.signed_in("ada")
    own_server.kill()
    own_server.start()
    assert client.get("/accounts/password/").status_code == 200


def test_an_error_reaches_the_console_and_not_the_page(own_server):
    own_server.sql("ALTER TABLE accounts_user RENAME TO mislaid")
    response = own_server.client().get(own_server.setup_link)
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "accounts_user" not in response.text
    assert own_server.output().count("ERROR django.request") == 1
    assert re.search('no such table: accounts_user|"accounts_user" does not exist', own_server.output())
    assert own_server.output().count("token=") == 1


def test_the_usual_django_commands_work(tmp_path):
    server = Server(tmp_path / "data", {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}, prepared=False)
    server.manage("migrate").check_returncode()
    server.manage("createsuperuser", "--noinput", "--username", "ada", "--email", "a@example.com").check_returncode()
    server.start([*MANAGE, "runserver", f"127.0.0.1:{server.port}"])
    try:
        client = server.client()
        client.get("/accounts/login/")
        form = {"login": "ada", "password": PASSWORD, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/accounts/login/", data=form).headers["Location"] == "/"
        assert "token=" not in server.output()
    finally:
        server.stop()
    socket.create_server(("127.0.0.1", server.port)).close()
