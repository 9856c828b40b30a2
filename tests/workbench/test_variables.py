import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import interactions
from tests.support.comparing import ByModel, Comparison
from tests.support.links import Shared
from tests.support.trying import Guest, open_to_visitors
from tests.support.workbench import eventually, feedback, text_of
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button

TEMPLATE = 'Return {"a":{"b":1}} for {{x}}'
VALUE = '<b>"{{y}}" & \\1'


def declare(bench, **values):
    bench.form["variables"] = json.dumps(values)


def texts(body):
    if "contents" in body:
        return [content["parts"][0]["text"] for content in body["contents"]]
    return [step["content"][0]["text"] for step in body["input"]]


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
def test_each_turn_goes_on_being_sent_with_the_values_of_its_reply(bench, upstream, protocol):
    bench.form |= {"protocol": protocol, "stream": "", "system_instruction": "Be {{ y }}."}

    def sent(send, *arguments):
        id = f"v1_{len(upstream.asked)}"
        answer = {"candidates": [{"content": {"parts": [{"text": "{{x}}"}]}, "finishReason": "STOP"}]}
        upstream.answer(answer if protocol == "generate" else interactions.whole(interactions.output("{{x}}"), id=id))
        reply = send(*arguments)
        whole = json.loads(bench.page(f"/runs/{reply.id}/request/body/"))
        assert texts(whole) == texts(upstream.last_body)
        return reply, texts(upstream.last_body)

    first, said = sent(bench.ask, TEMPLATE)
    assert said == [TEMPLATE]
    assert "Be {{ y }}." in json.dumps(upstream.last_body)

    declare(bench, x=VALUE, y="brief")
    filled = 'Return {"a":{"b":1}} for <b>"{{y}}" & \\1'
    assert sent(bench.retry, first)[1] == [filled]
    assert "Be brief." in json.dumps(upstream.last_body)

    declare(bench, x="", y="brief")
    said = sent(bench.ask, "And [{{x}}]?")[1]
    if protocol == "generate":
        assert said == [filled, "{{x}}", "And []?"]
    else:
        assert (said, upstream.last_body["previous_interaction_id"]) == (["And []?"], "v1_1")
    page = bench.page()
    assert '<mark class="value" title="x">&lt;b&gt;&quot;{{y}}&quot; &amp; \\1</mark>' in page
    assert "{{x}} has no value, and is sent as empty." in page


def test_readers_see_what_was_sent_and_no_value_of_a_hidden_instruction(bench, upstream):
    bench.form["system_instruction"] = "The code is {{code}}."
    declare(bench, code="swordfish", pet="okapi", unused="walrus")
    assert bench.post("/examples/add/", asked="Say {{pet}}", answered="It is {{pet}}").status_code == 200
    before_any_answer = Shared(bench)
    upstream.say("Fine")
    reply = bench.ask("Draw {{pet}}")
    assert texts(upstream.last_body) == ["Say okapi", "It is okapi", "Draw okapi"]

    link, conversation = Shared(bench), bench.position["conversation"]
    shown = link.get().text
    assert all(words in text_of(shown) for words in ("Say okapi", "It is okapi", "Draw okapi"))
    assert "swordfish" not in shown
    assert "okapi" not in before_any_answer.get().text
    opened = Shared(bench, shows_instruction="on").get().text
    assert "The code is swordfish." in opened
    assert "walrus" not in opened
    step = json.loads(bench.page(f"{bench.url}present/{reply.id}/steps/{reply.id - 3}"))
    assert text_of(step["html"]) == "Say okapi"
    markdown = bench.page(f"/conversations/{conversation}/export/markdown/")
    assert all(words in markdown for words in ("It is okapi", "Draw okapi", "The code is swordfish."))
    archive = bench.http.get(f"/conversations/{conversation}/export/json/").content
    bench.http.post("/import/", files={"uploads": ("export.zip", archive)})
    [copy] = set(re.findall(r"/c/[\w-]+/", bench.page("/"))) - {bench.url}
    assert all(words in text_of(bench.page(copy)) for words in ("It is okapi", "Draw okapi", "code, pet, unused"))
    assert "Draw {{pet}}" in bench.page(f"/turns/{reply.id - 1}/edit/")
    assert json.loads(json.loads(bench.page(f"/runs/{reply.id}/settings/"))["variables"])["pet"] == "okapi"
    assert "Draw okapi" in text_of(bench.page("/search/results/?q=okapi"))

    upstream.say("Hello")
    Guest(bench.server, open_to_visitors(bench)).send("Tell me {{code}}")
    eventually(lambda: len(upstream.asked) == 2)
    assert texts(upstream.last_body) == ["Tell me {{code}}"]
    assert upstream.last_body["systemInstruction"]["parts"] == [{"text": "The code is swordfish."}]

    declare(bench, pet="tapir")
    upstream.say("Again")
    bench.retry(reply)
    assert "Draw tapir" in text_of(bench.page("/search/results/?q=tapir"))


def test_each_lane_sends_its_own_value(bench, upstream):
    asked = ByModel(upstream, a=["One"], b=["Two"])
    lanes = {"A": {"model": "a", "variables": '{"x": "tea"}'}, "B": {"model": "b", "variables": '{"x": "rum"}'}}
    comparison = Comparison.of(bench, **lanes)
    comparison.ask("Pour {{x}}")
    assert (asked.history("a"), asked.history("b")) == (["Pour tea"], ["Pour rum"])
    board = text_of(comparison.board())
    assert "Pour A: tea | B: rum" in board
    assert "{{x}} rum" in board


def test_the_estimate_counts_values(bench):
    declare(bench, x="word " * 4000)
    estimate = text_of(bench.post("/next-request/estimate/", prompt="{{x}}").text)
    assert int(re.sub(r"\D", "", estimate)) > 3000


def test_variables_past_a_limit_are_refused_before_anything_is_sent(bench, upstream):
    for values, words in [
        ([1], "could not be read"),
        ({"a": 1}, "could not be read"),
        ({"a}": ""}, "cannot be a name"),
        ({f"v{number}": "" for number in range(51)}, "at most 50"),
        ({"a": "x" * 2_000_001}, "2,000,001 characters"),
    ]:
        assert words in bench.refusal("Hi", "variables", variables=json.dumps(values))
    declare(bench, a="x" * 100_000)
    assert "1,000,000,000 characters" in feedback(bench.post("/run/", prompt="{{a}}" * 10_000), "prompt")
    assert not upstream.asked


def test_a_typed_name_becomes_a_variable_with_a_field(bench, upstream, page):
    page.goto("/")
    assert not page.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('variable'))")
    page.get_by_label("Prompt").fill("Greet {{ 名字 }}")
    button(page, "Make {{名字}} a variable").click()
    field = page.get_by_label("{{名字}}", exact=True)
    expect(field).to_be_focused()
    expect(button(page, "Sent as empty: {{名字}}")).to_be_visible()
    field.fill("Ada\nL.")
    upstream.say("Hello")
    ask(page, "Greet {{ 名字 }}")
    assert texts(upstream.last_body) == ["Greet Ada\nL."]
    expect(page.locator("[data-prompt] mark")).to_have_text("Ada L.")
    assert_same_as_a_fresh_load(page)

    button(page, "Variables: {{名字}}").click()
    expect(field).to_have_value("Ada\nL.")
    field.fill("Bo")
    upstream.say("Hi")
    page.locator("[data-rerun]").click()
    expect(page.locator("[data-prompt]")).to_have_text("Greet Bo")
    button(page, "Previous version").click()
    expect(page.locator("[data-prompt]")).to_have_text("Greet Ada L.")

    button(page, "Remove the variable").click()
    expect(button(page, "Make {{名字}} a variable")).to_be_visible()
    button(page, "Keep as text").click()
    expect(page.locator("#variable-bar")).to_be_hidden()
