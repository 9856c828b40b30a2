import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.upstream import PAUSE, chunk, error, retry_in
from tests.support.workbench import Workbench
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, start

MARKUP = '<img src=x onerror="alert(1)"><script>alert(1)</script><b hx-get="/" hx-trigger="load">x</b>'


@pytest.fixture
def opened(bench, page):
    page.goto("/")
    return page


def test_streaming_leaves_an_open_fold_the_selection_and_the_scroll_position_alone(opened, upstream):
    page, lines = opened, "".join(f"Paragraph {number}.\n\n" for number in range(80))
    thought = chunk({"text": "Hmm", "thought": True})
    upstream.stream(thought, PAUSE, chunk(lines), PAUSE, chunk(lines, "The end", finish="STOP"))
    reply = start(page, "Hello")
    reply.get_by_text("Thinking…").click()
    upstream.resume()
    expect(reply.get_by_text("Paragraph 79.")).to_be_in_viewport()

    page.locator("#transcript").evaluate("transcript => transcript.scrollTop = 100")
    reply.get_by_text("Paragraph 5.").select_text()
    page.evaluate("new Promise(requestAnimationFrame)")
    top = page.locator("#transcript").evaluate("transcript => transcript.scrollTop")
    upstream.resume()
    expect(reply).to_have_attribute("data-status", "complete")
    expect(reply.locator("[data-thought]")).to_be_visible()
    assert page.evaluate("getSelection().toString()").strip() == "Paragraph 5."
    assert page.locator("#transcript").evaluate("transcript => transcript.scrollTop") == top
    assert_same_as_a_fresh_load(page)


def test_candidates_and_blocks_that_arrive_in_any_order_end_as_a_fresh_load(opened, upstream):
    code = {"executableCode": {"language": "PYTHON", "code": "print(1)"}}
    upstream.stream(
        *(chunk("Second", index=1), PAUSE),
        *(chunk("First", code, {"novelPart": {"a": 1}}), chunk("Third", index=2), PAUSE),
        *(chunk(" [link][a]\n\n[a]: https://example.com", index=index, finish="STOP") for index in range(3)),
    )
    reply = start(opened, "Hello")
    for text in ("Second", "Third"):
        expect(reply).to_contain_text(text)
        upstream.resume()
    expect(reply).to_have_attribute("data-status", "complete")
    expect(reply.locator(".candidate")).to_contain_text(["First", "Second", "Third"])
    assert_same_as_a_fresh_load(opened)


def test_text_stays_text(opened, upstream):
    upstream.stream(chunk({"text": MARKUP, "thought": True}, MARKUP, {MARKUP: MARKUP}), error(400, MARKUP))
    opened.get_by_label("Model").fill("<i>model</i>")
    ask(opened, MARKUP, "failed")
    for _ in ("live", "stored"):
        for selector in ("[data-prompt]", "[data-answer]", "[data-thought]", ".upstream-words"):
            expect(opened.locator(selector)).to_contain_text(MARKUP)
        expect(opened.locator("body img, body script, body b")).to_have_count(0)
        opened.reload()


def test_a_reply_and_its_code_can_be_copied_and_seen_raw(opened, upstream):
    text = "**Bold**\n\n```python\nprint('<hi>')\n```"
    opened.context.grant_permissions(["clipboard-read", "clipboard-write"])
    upstream.say(text)
    reply = ask(opened, "Hello")
    for name, copied in (("Copy the code", "print('<hi>')"), ("Copy the reply", text)):
        button(opened, name).click()
        expect(button(opened, name).locator(".icon-check")).to_be_visible()
        assert opened.evaluate("navigator.clipboard.readText()").strip() == copied
    button(opened, "Show raw text").click()
    expect(reply.locator(".raw-text")).to_have_text(text)
    expect(reply.locator("[data-answer]")).to_be_hidden()


def test_a_countdown_runs_and_retry_raises_the_limit(opened, upstream):
    upstream.answer(error(429, "slow down", retry_in(3)), 429)
    upstream.stream(chunk("Short", finish="MAX_TOKENS"))
    upstream.say("Long")
    opened.get_by_label("Max output tokens").fill("10")
    reply = start(opened, "Hello")
    expect(reply).to_contain_text(re.compile("Retrying in [12] s"))
    button(opened, "Retry with 2,048 tokens").click()
    expect(reply.locator("[data-answer]")).to_have_text("Long")
    assert upstream.last_body["generationConfig"] == {"maxOutputTokens": 2048}
    button(opened, "Previous version").click()
    expect(reply.locator("[data-answer]")).to_have_text("Short")


def test_a_dropped_socket_reconnects_and_catches_up(bench, page, upstream):
    sockets = []
    page.route_web_socket("**/socket/", lambda socket: sockets.append((socket, socket.connect_to_server())))
    page.goto("/")
    upstream.stream(chunk("One"), PAUSE, chunk(" two"), PAUSE, chunk(" three", finish="STOP"))
    reply = start(page, "Hello")
    expect(reply.locator("[data-answer]")).to_have_text("One")
    sockets[0][0].close()
    upstream.resume()
    expect(reply.locator("[data-answer]")).to_have_text("One two")
    upstream.resume()
    expect(reply.locator("[data-answer]")).to_have_text("One two three")
    assert len(sockets) == 2


def test_an_open_page_learns_that_a_killed_server_interrupted_its_reply(browser, own_server, upstream):
    own_server.create_user("ada", admin=True)
    Workbench(own_server, "ada").connect_to(upstream.url)
    upstream.stream(chunk("Every word"), PAUSE)
    with watched_page(browser, own_server, "ada") as page:
        page.goto("/")
        reply = start(page, "Hello")
        expect(reply).to_contain_text("Every word")
        page.wait_for_timeout(1000)
        own_server.kill()
        expect(page.get_by_text("Reconnecting to the server")).to_be_visible()
        own_server.start()
        expect(reply).to_have_attribute("data-status", "interrupted")
        expect(reply.locator("[data-answer]")).to_have_text("Every word")
        expect(button(page, "Stop")).to_be_hidden()


def test_old_turns_load_on_demand(bench, page, upstream):
    for number in range(15):
        upstream.say(f"Answer {number}\n\n" + "line\n\n" * 5)
        bench.ask(f"Question {number}")
    page.goto(bench.url)
    expect(page.get_by_text("Answer 14")).to_be_in_viewport()
    expect(page.locator("article")).to_have_count(6)
    for count in (12, 15):
        page.locator("#transcript").evaluate("transcript => transcript.scrollTop = 0")
        expect(page.locator("article")).to_have_count(count)
    expect(page.locator("[data-prompt]")).to_have_text([f"Question {number}" for number in range(15)])
    expect(page.get_by_text("Question 3", exact=True)).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_workbench_is_accessible_and_fits_a_phone(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto("/connections/sandbox/")
    ask(page, "Write a detailed guide [sandbox: rate=0 finish=SAFETY]", "blocked")
    page.locator("details").evaluate_all("folds => folds.forEach((fold) => fold.open = true)")
    violations = Axe().run(page).response["violations"]
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations if found["impact"] != "minor"] == []
    page.set_viewport_size({"width": 375, "height": 740})
    assert page.locator("#transcript").evaluate("transcript => transcript.scrollWidth") == 375
    expect(button(page, "Run")).to_be_in_viewport()
