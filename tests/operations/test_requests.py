import gzip
from datetime import UTC, datetime

import pytest
from django.conf import settings as django_settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.utils.module_loading import import_string
from pytest_django.asserts import assertContains

from playground.core.hosts import public_origin
from playground.core.middleware.headers import DefaultHeadersMiddleware
from tests.support.server import Server


@pytest.mark.parametrize("middleware", django_settings.MIDDLEWARE)
def test_every_middleware_is_async_capable(middleware):
    assert import_string(middleware).async_capable


@pytest.mark.parametrize("path", ["/accounts/", "/accounts/login/", "/healthz", "/absent", "/static/favicon.svg"])
def test_every_response_has_the_security_headers(server, path):
    headers = server.client().get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "same-origin"


def test_a_view_keeps_the_headers_that_it_chose(rf):
    chosen = {"Content-Security-Policy": "sandbox", "Cache-Control": "private, max-age=9"}
    response = DefaultHeadersMiddleware(lambda request: HttpResponse(headers=chosen))(rf.get("/"))
    assert {name: response[name] for name in chosen} == chosen


def test_a_signed_in_page_is_compressed_and_never_cached(client, owner):
    client.force_login(owner)
    response = client.get("/accounts/", headers={"Accept-Encoding": "gzip"})
    assert b"Change password" in gzip.decompress(response.content)
    assert response["Cache-Control"] == "private, no-store"


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "192.168.1.20:8000", "[fd00::1]:8000"])
def test_localhost_and_any_address_are_answered(client, db, host):
    assert client.get("/healthz", headers={"Host": host}).content == b"ok\n"


@pytest.mark.parametrize("host", ["play.example:8000", "127.0.0.1.play.example"])
def test_an_unknown_name_is_told_the_fix(client, host):
    response = client.get("/accounts/login/", headers={"Host": host})
    assertContains(response, f"PLAYGROUND_PUBLIC_URL=http://{host}", status_code=400)


def test_a_malformed_host_is_refused(client):
    assertContains(client.get("/healthz", headers={"Host": "<b>"}), "Request refused", status_code=400)


@pytest.mark.parametrize("value", ["https://play.example", " https://Play.Example:443/\n"])
def test_the_public_url_is_read_as_a_browser_would_send_it(value):
    assert public_origin(value) == "https://play.example"


@pytest.mark.parametrize("value", ["play.example", "ftp://play.example", "https://play.example/sub", "http://a:b"])
def test_an_unusable_public_url_is_named(value):
    with pytest.raises(ImproperlyConfigured, match="PLAYGROUND_PUBLIC_URL"):
        public_origin(value)


def test_behind_https_the_public_url_is_trusted_and_cookies_are_secure(tmp_path):
    with Server(tmp_path / "data", {"PLAYGROUND_PUBLIC_URL": "https://play.example"}) as server:
        assert server.setup_link.startswith("https://play.example/accounts/setup/")
        page = server.client().get("/accounts/login/", headers={"Host": "play.example"})
        assert "Secure" in page.headers["Set-Cookie"]
        server.create_user("ada")
        client = server.signed_in("ada")
        assert client.post("/accounts/logout/", headers={"Origin": "https://play.example:444"}).status_code == 403
        assert client.post("/accounts/logout/", headers={"Origin": "https://play.example"}).status_code == 302


@pytest.mark.parametrize(
    ("zone", "day"),
    [("Asia/Calcutta", 2), ("", 1), ("Mars/Olympus", 1), ("../UTC", 1), ("Asia", 1), ("zone.tab", 1), ("a/" * 999, 1)],
)
def test_times_are_shown_in_the_zone_of_the_cookie_or_in_utc(client, administrator, outsider, zone, day):
    outsider.last_login = datetime(2020, 1, 1, 23, tzinfo=UTC)
    outsider.save()
    client.force_login(administrator)
    client.cookies["zone"] = zone
    assertContains(client.get("/accounts/administration/"), f"on {day} Jan 2020")
