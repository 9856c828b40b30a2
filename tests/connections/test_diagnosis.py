import json

import pytest
from django.urls import reverse

from playground.connections.models import AllowedHost
from tests.support.server import free_port

KEY = "sk-tested-0123456789abcdef"
REPLY = {"candidates": [{"finishReason": "MAX_TOKENS"}]}


@pytest.fixture
def press_test(client, connect, administrator):
    def press_test(user=administrator, **fields):
        client.force_login(user)
        return client.post(reverse("connections:test", args=[connect(user, key=KEY, **fields).pk])).text

    return press_test


def test_a_list_of_models_is_enough(press_test, upstream):
    upstream.answer("/v1beta/models?", {"models": [{"name": "models/a"}, {"name": "models/b"}]})
    assert "It offers 2 models" in press_test()
    [asked] = upstream.asked
    assert (asked.headers["x-goog-api-key"], asked.headers["Authorization"]) == (KEY, None)


@pytest.mark.parametrize(("body", "status"), [("", 404), ("no", 403), ("no", 500), ("<html>", 200), ({}, 200)])
def test_without_a_list_one_token_is_generated(press_test, upstream, body, status):
    upstream.answer("/models?", body, status)
    upstream.answer("/v1beta/models/gemini-3.5-flash:generateContent", REPLY)
    verdict = press_test()
    assert "The connection works" in verdict
    assert "no list of models" in verdict
    assert json.loads(upstream.asked[-1].body)["generationConfig"] == {"maxOutputTokens": 1}


def test_a_refused_key_is_named_and_never_echoed(press_test, upstream, caplog):
    error = {"code": 400, "message": f"API key not valid: {KEY} <b>", "details": [{"detail": KEY}]}
    upstream.answer("", {"error": error}, 400)
    verdict = press_test()
    assert "The API key was refused" in verdict
    assert "[key hidden] &lt;b&gt;" in verdict
    assert KEY not in verdict + caplog.text


@pytest.mark.parametrize(
    ("body", "status", "headers", "words"),
    [
        ("<title>Not Found</title>", 404, {}, "Nothing answers this call at that address"),
        ("", 301, {"Location": "/moved"}, "redirects elsewhere"),
        ("<!doctype html><title>Welcome</title>", 200, {}, "not from a Gemini API"),
        ({"status": "ok"}, 200, {}, "not from a Gemini API"),
        ({"error": {"message": "odd \ud800"}}, 402, {}, "HTTP 402: odd"),
        ({"error": {"message": "slow down"}}, 429, {}, "Too many requests"),
    ],
)
def test_each_wrong_answer_has_its_own_words(press_test, upstream, body, status, headers, words):
    upstream.answer("", body, status, headers)
    assert words in press_test()


def test_the_version_that_works_is_named(press_test, upstream):
    upstream.answer("/v1/models/", REPLY)
    assert "Nothing answers under v1beta, but v1 works" in press_test()


def test_a_missing_model_leads_to_adding_one_which_is_then_tried(press_test, upstream):
    upstream.answer(":generateContent", {"error": {"message": "Invalid model name"}}, 400)
    upstream.answer("/models/vendor%2Fsmall:generateContent", REPLY)
    assert "has no gemini-3.5-flash" in press_test()
    assert "vendor/small answered" in press_test(edited_models={"vendor/small": {}})


def test_a_closed_port_is_unreachable(press_test):
    assert "could not be reached" in press_test(base_url=f"http://127.0.0.1:{free_port()}")


def test_https_to_a_plain_port_is_explained(press_test, upstream):
    assert "secure connection could not be made" in press_test(base_url=upstream.url.replace("http:", "https:"))


def test_a_private_address_works_for_a_user_only_once_it_is_allowed(press_test, upstream, owner):
    upstream.answer("/models?", {"models": [{"name": "a"}]})
    assert "That address is private" in press_test(owner)
    assert upstream.asked == []
    AllowedHost.objects.create(host=f"127.0.0.1:{upstream.server_port}")
    assert "The connection works" in press_test(owner)
