import json

from tests.support.function_calls import (
    DECLARED,
    answer,
    ask_for_calls,
    call,
    form_under,
    next_reply,
    responses_in,
)
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import eventually, text_of

MOCKS = json.dumps({"lookup_order": {"status": "held"}})


def tip_after(bench, upstream, requests):
    eventually(lambda: len(upstream.asked) == requests)
    query = "SELECT tip_id FROM conversations_lane WHERE conversation_id = ?"
    return bench.server.sql(query, bench.position["conversation"].replace("-", ""))[0][0]


def test_a_mock_answers_with_no_page_open_and_leaves_the_draft_alone(bench, upstream):
    bench.form |= {"functions": DECLARED, "mock_results": MOCKS}
    upstream.stream(chunk(call(id="a")), PAUSE, chunk(finish="STOP"))
    upstream.say("It is held")
    first = bench.start("Where is it?")
    bench.post("/draft/", prompt="Typed meanwhile", temperature="1.5", changed=["prompt", "temperature"])
    upstream.resume()
    assert bench.ended(tip_after(bench, upstream, 2)).status == "complete"
    assert responses_in(upstream.last_body) == [{"id": "a", "name": "lookup_order", "response": {"status": "held"}}]
    assert "temperature" not in json.dumps(upstream.last_body)
    assert "Typed meanwhile" in bench.page()
    caught_up = text_of(form_under(bench, first))
    assert 'mock result {"status": "held"}' in caught_up
    assert "It is held" in caught_up


def test_mocks_stop_at_the_cap_and_every_page_shows_its_results(bench, upstream):
    bench.form |= {"mock_results": MOCKS, "mock_rounds": "7"}
    for _ in range(8):
        upstream.stream(chunk(call(), finish="STOP"))
    bench.start("Where is it?")
    last = bench.ended(tip_after(bench, upstream, 8))
    form = text_of(form_under(bench, last.id))
    assert "7 rounds in a row, which is the cap" in form
    assert '"status": "held"' in form
    assert len(upstream.asked) == 8
    page = bench.page()
    earlier = bench.page(page.split('data-earlier hx-get="')[1].split('"')[0])
    assert (page + earlier).count(">mock result<") == 7


def test_with_only_some_mocks_the_form_is_filled_in(bench, upstream):
    bench.form["mock_results"] = MOCKS
    reply = ask_for_calls(bench, upstream, call(), call("get_weather", {"city": "Oslo"}))
    form = text_of(form_under(bench, reply.id))
    assert "Only some of these calls" in form
    assert form.count('"status": "held"') == 1


def test_a_saved_result_answers_the_next_call(bench, upstream):
    reply = ask_for_calls(bench, upstream, call())
    upstream.stream(chunk(call(id="again"), finish="STOP"))
    upstream.say("Done")
    next_reply(bench, answer(bench, reply, {"text": "held", "saves_mock": "on"}))
    bench.ended(tip_after(bench, upstream, 3))
    assert responses_in(upstream.last_body) == [{"id": "again", "name": "lookup_order", "response": {"result": "held"}}]
    assert '{ "lookup_order": { "result": "held" } }' in text_of(bench.page())


def test_stop_on_an_earlier_round_ends_the_loop(bench, upstream):
    bench.form["mock_results"] = MOCKS
    upstream.stream(chunk(call(), finish="STOP"))
    upstream.stream(chunk(call()), PAUSE, chunk(finish="STOP"))
    first = bench.start("Where is it?")
    second = tip_after(bench, upstream, 2)
    bench.post(f"/runs/{first}/stop/")
    assert bench.ended(second).status == "stopped"
    assert len(upstream.asked) == 2


def test_no_mock_confirms_an_action(bench, upstream):
    bench.form["mock_results"] = MOCKS
    risky = call(arguments={"order_id": "A1", "safety_decision": {"decision": "require_confirmation"}})
    assert "I confirm this action" in form_under(bench, ask_for_calls(bench, upstream, risky).id)
    assert len(upstream.asked) == 1
