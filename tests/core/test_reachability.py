import pytest
from django.template.loader import render_to_string

from playground.core.reachability import absolute_url


@pytest.mark.parametrize(
    ("host", "public_url", "warning"),
    [
        ("localhost:8000", "", "this computer"),
        ("play.localhost", "", "this computer"),
        ("127.0.0.1:8000", "", "this computer"),
        ("0.0.0.0:8000", "", "this computer"),
        ("[::1]:8000", "", "this computer"),
        ("192.168.1.5:8000", "http://localhost:8000", "this computer"),
        ("192.168.1.5:8000", "", "your network"),
        ("laptop:8000", "", "your network"),
        ("localhost", "https://play.internal", "your network"),
        ("localhost", "https://play.example.com", None),
    ],
)
def test_the_warning_is_about_the_address_that_is_given_out(rf, settings, host, public_url, warning):
    settings.PUBLIC_URL = public_url
    request = rf.get("/", headers={"Host": host})
    assert absolute_url(request, "/a?b=c") == (public_url or f"http://{host}") + "/a?b=c"
    notice = render_to_string("core/_unreachable.html", {"request": request}).strip()
    if warning:
        assert f"works only on {warning}" in notice
        assert "PLAYGROUND_PUBLIC_URL" in notice
    else:
        assert notice == ""
