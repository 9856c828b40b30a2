"""Against the real server."""

import json
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.trying import Guest, open_to_visitors
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench import PATIENCE_SECONDS, eventually

KEY = "a-key-for-the-fake-upstream"


def test_the_limits_hold_under_concurrent_requests(bench, upstream):
    upstream.say("Ready")
    bench.ask("Hi")
    link = open_to_visitors(bench, total_runs=5)
    for _ in range(5):
        upstream.say("Yes")
    clicker, crowd = Guest(bench.server, link), [Guest(bench.server, link) for _ in range(10)]
    with ThreadPoolExecutor(10) as pool:
        clicks = list(pool.map(lambda _: clicker.send("Twice").status_code, range(4)))
        statuses = list(pool.map(lambda guest: guest.send("Me too").status_code, crowd))
    assert clicks == [200] * 4
    assert sorted(statuses) == [200] * 4 + [422] * 6
    eventually(lambda: len(upstream.asked) == 6)
    assert "5 of 5 runs used" in bench.page(link.manage_url)


def test_no_marker_reaches_a_visitor(bench, upstream):
    upstream.say("MARKER-branch")
    hidden = bench.ask("Hi", system_instruction="MARKER-instruction")
    upstream.say("Shown")
    bench.retry(hidden, system_instruction="MARKER-instruction")
    link = open_to_visitors(bench, output_tokens=77)
    guest, other = Guest(bench.server, link), Guest(bench.server, link)

    thought = {"text": "MARKER-thinking", "thought": True}
    usage = {"promptTokenCount": 987, "candidatesTokenCount": 5}
    upstream.stream(chunk(thought, "Half"), PAUSE, chunk(thought, " whole", finish="STOP", usageMetadata=usage))
    run_id = int(guest.send("A private question").json()["after"])
    with guest.socket() as socket, other.socket() as others:
        socket.send(json.dumps({"watch": run_id}))
        others.send(json.dumps({"watch": run_id}))
        assert json.loads(others.recv(PATIENCE_SECONDS)) == {"run": run_id, "gone": True}
        guest.hear(socket, "Half")
        upstream.resume()
        guest.hear(socket, "data-outcome")
        socket.send(json.dumps({"watch": hidden.id}))
        guest.hear(socket, "gone")
    assert "MARKER-instruction" in json.dumps(upstream.last_body)
    assert upstream.last_body["generationConfig"]["maxOutputTokens"] == 77

    upstream.answer(error(400, f"MARKER-error {KEY}"), 400)
    guest.send("Again", after=run_id)
    eventually(lambda: 'data-status="failed"' in guest.page())
    assert len(upstream.last_body["contents"]) == 3
    assert "whole" in guest.page()
    for secret in ("MARKER", KEY, "987 in", "$0."):
        assert secret not in guest.heard
    assert "private question" not in other.page()


def test_each_round_of_mock_results_is_a_run(bench, upstream):
    upstream.say("Ready")
    bench.ask("Hi", functions=json.dumps([{"name": "look_up"}]), mock_results=json.dumps({"look_up": {"it": "is"}}))
    link = open_to_visitors(bench, total_runs=3)
    for _ in range(3):
        upstream.stream(chunk({"functionCall": {"name": "look_up", "args": {}}}, finish="STOP"))
    guest = Guest(bench.server, link)
    guest.send("Look it up")
    eventually(lambda: "used all its runs" in (page := guest.page()) and 'data-status="running"' not in page)
    assert len(upstream.asked) == 4
    assert upstream.last_body["contents"][-1]["parts"][0]["functionResponse"]["response"] == {"it": "is"}


def test_two_visitors_on_phones_each_have_their_own_thread(bench, upstream, browser):
    upstream.say("Ready")
    bench.ask("Hi")
    link = open_to_visitors(bench, input_characters=20)
    phone = {"viewport": {"width": 375, "height": 667}}
    with watched_page(browser, bench.server, **phone) as ann, watched_page(browser, bench.server, **phone) as bob:
        ann.goto(link.path)
        ann.get_by_role("link", name="Try it").click()
        bob.goto(f"{link.path}try")
        expect(ann.get_by_text("can read what you type")).to_be_in_viewport()

        upstream.stream(chunk("For Ann"), PAUSE)
        ann.get_by_label("Prompt").fill("From Ann")
        ann.get_by_role("button", name="Send").dblclick()
        expect(ann.locator("[data-answer]")).to_have_text("For Ann")
        expect(ann.get_by_label("Prompt")).to_have_value("")

        bob.get_by_label("Prompt").fill("x" * 21)
        bob.get_by_role("button", name="Send").click()
        expect(bob.locator("#notice")).to_contain_text("the limit is 20")
        bob.reload()
        expect(bob.get_by_label("Prompt")).to_have_value("x" * 21)
        upstream.say("For Bob")
        bob.get_by_label("Prompt").fill("From Bob")
        bob.keyboard.press("Control+Enter")
        expect(bob.locator("[data-status=complete] [data-answer]")).to_have_text("For Bob")

        ann.reload()
        expect(ann.locator("[data-answer]")).to_have_text("For Ann")
        ann.get_by_role("button", name="Stop").click()
        expect(ann.locator("[data-status=stopped] [data-answer]")).to_have_text("For Ann")
        assert ann.evaluate("document.documentElement.scrollWidth") == 375
        ann.get_by_role("button", name="Start over").click()
        expect(ann.locator(".turn")).to_have_count(0)
        expect(bob.locator("[data-prompt]")).to_have_text("From Bob")

        assert "2 of 50 runs used" in bench.page(link.manage_url)
        bench.http.post(f"{link.manage_url}off/")
        expect(bob.locator("#notice")).to_contain_text("turned off")
