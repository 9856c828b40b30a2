import json

import pytest
from playwright.sync_api import expect

from tests.support.files import image
from tests.support.function_calls import DECLARED, call
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, open_group, start

SCREENSHOT = {"name": "screen.png", "mimeType": "image/png", "buffer": image()}
PASTE = """(box, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", { type: "image/png" }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def open_sandbox(page, group):
    page.goto("/")
    page.get_by_role("link", name="Try the sandbox").click()
    open_group(page, group)


def expect_replies(page, count, status):
    expect(page.locator("article")).to_have_count(count)
    expect(page.locator("article").last).to_have_attribute("data-status", status)


@pytest.mark.parametrize("protocol", ["GenerateContent", "Interactions"])
def test_parallel_calls_make_a_round_trip(page, protocol):
    open_sandbox(page, "Functions")
    page.get_by_role("radio", name=protocol).check()
    page.get_by_label("Declarations").fill(DECLARED)
    reply = ask(page, "Use lookup_order for A1001 and get_weather for Oslo", "needs-action")
    expect(reply.locator("[data-check=valid]")).to_have_count(2)
    results = page.get_by_label("What it returned")
    results.first.fill('{"status": "held"}')
    page.get_by_label("Add or paste an image").first.set_input_files(SCREENSHOT)
    page.get_by_label("Save as mock").first.check()
    button(page, "Send the results").click()
    expect(results.last).to_be_focused()
    expect(reply).to_contain_text("Fill in the result, or drop this call.")

    page.get_by_label("Prompt").fill("And then?")
    button(page, "Run").click()
    expect(button(page, "Drop the calls and send")).to_be_visible()
    page.reload()
    expect(results.first).to_have_value('{"status": "held"}')
    results.last.fill("Sleet")
    button(page, "Send the results").dblclick()
    expect_replies(page, 2, "complete")
    expect(page.locator("[data-answer]").last).to_contain_text("Sleet")
    expect(page.locator("[data-result]")).to_have_text(['{"status": "held"}', '{"result": "Sleet"}'])
    expect(page.locator(".call-card").first).to_contain_text("screen.png")
    expect(page.get_by_label("Prompt")).to_have_value("And then?")
    assert json.loads(page.get_by_label("Mock results").input_value()) == {"lookup_order": {"status": "held"}}
    assert_same_as_a_fresh_load(page)


def test_a_function_made_in_the_editor_is_mocked_up_to_the_cap(page):
    open_sandbox(page, "Functions")
    button(page, "Add a function").click()
    dialog = page.locator(".function-dialog")
    dialog.get_by_label("Name").fill("look up")
    dialog.get_by_label("Mock result").fill("held")
    dialog.get_by_role("button", name="Open the builder").click()
    page.get_by_label("Schema text").fill('{"type": "object", "properties": {"order_id": {"type": "string"}}}')
    button(page, "Done").click()
    button(page, "Save").click()
    expect(dialog).to_contain_text("A name starts with")
    dialog.get_by_label("Name").fill("lookup_order")
    button(page, "Save").click()
    expect(page.locator("#summary-functions")).to_have_text("1 declared")
    button(page, "Remove").click()
    expect(page.get_by_label("Declarations")).to_have_value("")
    button(page, "Undo").click()
    expect(page.locator("function-list li")).to_contain_text("lookup_order")

    page.get_by_label("Mock rounds").fill("2")
    page.get_by_label("Prompt").fill("Use lookup_order for A1001 [sandbox: loop]")
    button(page, "Run").click()
    expect(page.locator("[data-standing=capped]")).to_be_visible()
    expect(page.locator(".call-card", has_text="mock result")).to_have_count(2)
    expect(page.locator("[data-call]").first).to_contain_text("lookup_order(order_id: ")

    page.get_by_label("Prompt").fill("Enough")
    button(page, "Run").click()
    button(page, "Drop the call and send").click()
    expect(page.locator(".call-card", has_text="dropped")).to_have_count(1)
    expect(page.get_by_label("Prompt")).to_have_value("")


def test_computer_use_takes_screenshots_and_a_confirmation(page):
    open_sandbox(page, "Built-in tools")
    page.get_by_role("checkbox", name="Computer use").check()
    start(page, "Use the computer to search for kettles in the browser")
    for round in range(1, 4):
        expect_replies(page, round, "needs-action")
        expect(page.locator(".call-card").last).to_have_attribute("data-check", "action")
        page.get_by_label("Page URL").fill("https://shop.example/")
        if round == 1:
            button(page, "Send the result").click()
            expect(page.locator("call-results")).to_contain_text("Add a screenshot")
        page.get_by_label("Add or paste a screenshot").set_input_files(SCREENSHOT)
        button(page, "Send the result").click()
    expect(page.get_by_label("I confirm this action")).to_be_focused()
    page.get_by_label("I confirm this action").check()
    button(page, "Send the result").click()
    expect_replies(page, 4, "complete")
    expect(page.locator("[data-result]").last).to_contain_text('"safety_acknowledgement": "true"')


def test_stop_ends_mock_rounds_and_a_refused_result_returns_to_its_form(page, bench, upstream):
    page.goto(f"/?connection={bench.form['connection']}")
    open_group(page, "Functions")
    page.get_by_label("Declarations").fill(DECLARED)
    upstream.stream(chunk(call(), finish="STOP"))
    ask(page, "Where is it?", "needs-action")
    result = page.get_by_label("What it returned")
    result.fill("held")
    result.evaluate(PASTE, list(image()))
    expect(page.locator("call-results .attachment-chip")).to_have_count(1)
    expect(page.locator("attachment-tray .attachment-chip")).to_have_count(0)
    upstream.answer(error(400, "Bad result"), 400)
    result.press("Control+Enter")
    button(page, "Edit and send again").click()
    expect(result).to_have_value("held")

    upstream.stream(chunk(call(), finish="STOP"))
    upstream.stream(chunk("Still going", call()), PAUSE)
    page.get_by_label("Save as mock").check()
    button(page, "Send the result").click()
    expect(page.locator("[data-answer]")).to_have_text("Still going")
    button(page, "Stop").click()
    expect_replies(page, 3, "stopped")
    expect(page.locator("[data-results] .pager")).to_contain_text("2 / 2")
    assert len(upstream.asked) == 4
