import re

import pytest

from tests.support.interactions import whole
from tests.support.upstream import chunk
from tests.support.workbench import feedback

URI = "https://example.com/hook"


def test_uris_and_metadata_are_sent_as_the_webhook_config(bench, upstream):
    upstream.answer(whole())
    typed = f" {URI}\r\n\r\n“example.com/b?x=1,2”\r\n{URI}\u200b"
    bench.ask("Hi", protocol="interactions", stream="", webhook_uris=typed, webhook_metadata='{"job": 7}')

    uris = [URI, "https://example.com/b?x=1,2"]
    assert upstream.last_body["webhook_config"] == {"uris": uris, "user_metadata": {"job": 7}}


def test_generate_content_sends_none_of_it_and_says_so(bench, upstream):
    fields = {"protocol": "generate", "webhook_uris": URI, "webhook_metadata": '{"job": 7}'}
    assert "Webhook URIs, Webhook metadata" in feedback(bench.post("/draft/", **fields), "protocol")
    upstream.stream(chunk("Hello", finish="STOP"))
    bench.ask("Hi", **fields)

    assert list(upstream.last_body) == ["contents"]


def test_bad_values_are_refused_beside_their_field(bench):
    for name, typed, words in [
        ("webhook_uris", f"{URI}\n\nftp://example.com", "Line 3"),
        ("webhook_uris", "https://ann:word@example.com", "no user or password"),
        ("webhook_uris", f"{URI} {URI}", "one address"),
        ("webhook_uris", URI + "k" * 2048, "too long"),
        ("webhook_uris", f"{URI}\n" * 11, "at most 10"),
        ("webhook_metadata", "[1]", "object"),
        ("webhook_metadata", '{"api_key": "k"}', "no secrets"),
    ]:
        assert words in bench.refusal("Hi", name, protocol="interactions", **{name: typed})


@pytest.mark.parametrize(("fields", "is_noted"), [({}, True), ({"agent": "deep-research-x"}, False)])
def test_a_note_says_when_the_run_is_not_in_the_background(bench, fields, is_noted):
    saved = bench.post("/draft/", protocol="interactions", webhook_uris=URI, **fields)

    assert ("may send no delivery" in saved.raise_for_status().text) == is_noted


def test_the_inbox_is_sent_after_the_uris_and_hidden_where_it_comes_back(bench, upstream):
    address = re.search(r'id="inbox-address" value="(.*?)"', bench.page("/webhooks/inbox/"))[1]
    upstream.answer(whole(webhook_config={"uris": [address]}))
    run = bench.ask("Hi", protocol="interactions", stream="", webhook_uris=URI, webhook_inbox="on")

    assert upstream.last_body["webhook_config"] == {"uris": [URI, address]}
    tables = [name for name in bench.server.tables() if name.startswith("runs")]
    assert address not in run.html + str([bench.server.sql(f"SELECT * FROM {name}") for name in tables])
