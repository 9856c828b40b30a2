"""What a request is told when storage fails under it."""

import errno
import sqlite3

import pytest
from django.db import IntegrityError, OperationalError, connection
from playwright.sync_api import expect
from redis import exceptions as redis

from playground.core.outages import is_outage
from tests.support.workbench_page import button


def from_sqlite(statement, pages=1000):
    database = sqlite3.connect(":memory:")
    database.execute(f"PRAGMA max_page_count = {pages}")
    with pytest.raises(sqlite3.OperationalError) as caught:
        database.execute(statement)
    error = OperationalError()
    error.__cause__ = caught.value
    return error


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (from_sqlite("CREATE TABLE t (a)", pages=1), True),
        (from_sqlite("SELECT * FROM absent"), False),
        (IntegrityError(), False),
        (OSError(errno.ENOSPC, "No space left on device"), True),
        (FileNotFoundError(errno.ENOENT, "No such file"), False),
        (redis.BusyLoadingError(), True),
        (redis.DataError(), False),
        (ValueError(), False),
    ],
)
def test_only_what_may_pass_by_itself_is_an_outage(error, expected):
    assert is_outage(error) == expected


@pytest.mark.parametrize(("method", "status", "words"), [("post", 507, "could not be saved"), ("get", 503, "Reload")])
def test_the_page_that_says_so_needs_no_database(client, owner, method, status, words):
    def refuse(*arguments):
        raise OperationalError

    client.force_login(owner)
    client.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        response = getattr(client, method)("/connections/new/")
    assert (response.status_code, response["Retry-After"]) == (status, "5")
    assert words in response.text


def test_a_prompt_that_could_not_be_saved_stays_in_its_box(page):
    page.route("**/run/", lambda route: route.fulfill(status=507))
    page.goto("/")
    page.get_by_label("Prompt").fill("Every word")
    button(page, "Run").click()
    expect(page.locator("#toasts")).to_contain_text("could not be saved")
    expect(page.get_by_label("Prompt")).to_have_value("Every word")
