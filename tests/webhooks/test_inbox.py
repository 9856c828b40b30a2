import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.webhooks.receive.addresses import is_reachable_from_outside, local_inbox_url
from tests.support.deliveries import event
from tests.support.inbox_fixtures import add_run, box  # noqa: F401

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("url", "is_reachable"),
    [
        ("", False),
        ("http://localhost:8000", False),
        ("http://play.localhost", False),
        ("http://laptop", False),
        ("https://laptop.local.", False),
        ("https://play.internal", False),
        ("http://127.0.0.1", False),
        ("http://192.168.1.5:8000", False),
        ("http://[::1]", False),
        ("https://8.8.8.8", True),
        ("https://play.example.com", True),
    ],
)
def test_only_a_public_address_is_reachable(settings, url, is_reachable):
    settings.PUBLIC_URL = url
    assert is_reachable_from_outside() == is_reachable


def test_the_page_gives_the_public_address_or_says_that_google_cannot_reach_it(box, settings):
    page = box.page()
    assert all(text in page for text in (f"http://testserver{box.inbox.path}", "Google cannot", "Nothing has arrived"))
    settings.PUBLIC_URL = "https://play.example.com"
    assert f"https://play.example.com{box.inbox.path}" in (page := box.page())
    assert "Google cannot" not in page


def test_a_local_address_takes_nothing_from_the_given_one(box, settings):
    settings.LISTENING_URL, path = "http://127.0.0.1:8123", box.inbox.path
    ours = [f"http://localhost:22{path}", f"https://10.0.0.1{path}/?a=b", f"http://[::1]:1{path}"]
    assert {local_inbox_url(url) for url in ours} == {f"http://127.0.0.1:8123{path}"}
    paths = ["/webhooks/in/unknown", "/webhooks/inbox/", f"{path}/../../inbox/", f"{path}%00", ""]
    others = [f"https://elsewhere.example{path}", f"ftp://localhost{path}", path, "http://[", ""]
    assert {local_inbox_url(url) for url in [*others, *(f"http://localhost{each}" for each in paths)]} == {None}


def test_a_replaced_address_takes_no_more_and_keeps_what_it_had(box):
    box.deliver(event())
    box.client.force_login(box.owner)
    box.client.get("/webhooks/inbox/")
    assert box.client.post("/webhooks/inbox/address/").status_code == 403
    box.client.post("/webhooks/inbox/address/", headers={"X-CSRFToken": box.client.cookies["csrftoken"].value})
    assert box.deliver(event()) == 404
    box.inbox.refresh_from_db()
    assert (box.deliver(event()), len(box.verdicts())) == (200, 2)


@pytest.mark.parametrize("path", ["/webhooks/inbox/", "/webhooks/inbox/received/"])
def test_reading_needs_a_sign_in(box, path):
    assert box.client.get(path).status_code == 302


def test_pages_run_newest_first_with_no_more_queries_for_more_rows(box):
    def deliver(numbers):
        for number in numbers:
            add_run(box.owner, box.connection, f"v1_{number}")
            box.deliver(event(f"v1_{number}"))

    def shown(query=""):
        with CaptureQueriesContext(connection) as queries:
            page = box.page(query)
        return [int(number) for number in re.findall(r"&quot;v1_(\d+)", page)], len(queries)

    deliver([0])
    box.page()
    _, few = shown()
    deliver(range(1, 22))
    assert shown() == shown("?before=x") == ([*range(21, 1, -1)], few)
    older = re.search(r"\?before=\d+", box.page())[0]
    deliver([22])
    assert shown(older)[0] == [1, 0]
    assert shown("?before=" + "9" * 30)[0][0] == 22
