import json

import pytest

from playground.gemini.prompts import prompt_content
from playground.gemini.reply import Status
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage
from tests.support.recordings import ADAPTER, folded, parts_of
from tests.support.upstream import chunk

FIRST = ADAPTER.build_request(Settings(), [Message("user", prompt_content("Write"))])


def stretch(text, token, finish="CONTINUATION"):
    response = chunk(text, finish=finish, usageMetadata={"promptTokenCount": 10, "candidatesTokenCount": 5})
    response["candidates"][0]["continuationToken"] = token
    return response


def test_the_same_request_goes_again_with_the_newest_token():
    fold = folded(stretch("a", "checkpoint", finish=None), stretch("", "newest"))
    request = fold.continuation(FIRST)
    assert (request.path, request.body) == (FIRST.path, FIRST.body | {"continuationToken": "newest"})
    assert "continuationToken" not in FIRST.body


def test_the_stretches_make_one_turn_and_each_is_billed():
    fold = folded()
    for response in (stretch("a", "token-1"), stretch("b", "token-2"), stretch("c", "token-3", "STOP")):
        fold.start_exchange()
        fold.feed(response)
    assert (parts_of(fold), fold.status(streamed=True)) == ([{"text": "abc"}], Status.COMPLETE)
    assert fold.usages() == [Usage(input=10, output=5)] * 3
    assert "token-" not in json.dumps(fold.content())


@pytest.mark.parametrize(("token", "finish"), [("t", "MAX_TOKENS"), ("t", "STOP"), ("t", None), ("", "CONTINUATION")])
def test_it_takes_both_the_reason_and_a_token_to_go_on(token, finish):
    assert folded(stretch("a", token, finish)).continuation(FIRST) is None


@pytest.mark.parametrize("retries", [0, 2])
def test_the_same_token_twice_stops(retries):
    fold = folded(stretch("a", "same"))
    for _ in range(1 + retries):
        fold.start_exchange()
    fold.feed(stretch("b", "same"))
    assert (fold.continuation(FIRST), fold.status(streamed=True)) == (None, Status.TRUNCATED)
    assert len(fold.usages()) == 2


def test_a_later_stretch_that_is_cut_is_interrupted():
    fold = folded(stretch("a", "t"))
    fold.start_exchange()
    fold.feed(chunk("b"))
    assert (fold.continuation(FIRST), fold.status(streamed=True)) == (None, Status.INTERRUPTED)
