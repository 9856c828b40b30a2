"""A live link, through rounds of function calls."""

import json

from tests.support.function_calls import answer, next_reply
from tests.support.links import Shared, heard_until
from tests.support.upstream import chunk, error

CALL = chunk({"functionCall": {"name": "look_up", "args": {}}}, finish="STOP")
FUNCTIONS = json.dumps([{"name": "look_up"}])


def test_a_live_link_follows_rounds_of_mock_results(bench, upstream):
    upstream.say("Ready")
    bench.ask("Hi")
    link = Shared(bench, updates="live")
    upstream.stream(CALL)
    upstream.say("Found it")
    with link.socket() as socket:
        bench.start("Look", functions=FUNCTIONS, mock_results=json.dumps({"look_up": "on the shelf"}))
        heard_until(socket, "on the shelf")
    assert "on the shelf" in link.get().text


def test_a_live_link_goes_on_when_refused_results_are_given_again(bench, upstream):
    upstream.stream(CALL)
    waiting = bench.ask("Look", functions=FUNCTIONS)
    link = Shared(bench, updates="live")
    upstream.answer(error(400, "Bad result"), 400)
    next_reply(bench, answer(bench, waiting, "wrong"))
    bench.post(f"/runs/{waiting.id}/calls/reopen/")
    upstream.say("Found it")
    next_reply(bench, answer(bench, waiting, "right"))

    assert "Found it" in link.get().text
