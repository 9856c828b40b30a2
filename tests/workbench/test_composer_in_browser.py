import pytest
from playwright.sync_api import expect

from tests.support.files import image
from tests.support.server import PASSWORD
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench_page import ask, button, open_group, start


@pytest.fixture(autouse=True)
def _opened(bench, page):
    page.goto("/")


def test_enter_adds_a_line_and_control_enter_runs(page, upstream):
    upstream.say("Hi")
    page.get_by_label("Prompt").press_sequentially("one\ntwo")
    page.keyboard.press("Control+Enter")
    expect(page.locator("article")).to_have_attribute("data-status", "complete")
    assert [asked.body["contents"] for asked in upstream.asked] == [[{"role": "user", "parts": [{"text": "one\ntwo"}]}]]
    expect(page.get_by_label("Prompt")).to_have_value("")
    expect(page.get_by_label("Prompt")).to_be_focused()


@pytest.mark.parametrize("composing", [{"isComposing": True}, {"keyCode": 229}])
def test_enter_that_picks_a_word_submits_nothing(page, upstream, composing):
    page.get_by_label("Prompt").fill("你好")
    for label in ("Prompt", "System instruction", "Model", "Temperature"):
        page.get_by_label(label).dispatch_event("keydown", {"key": "Enter", "ctrlKey": True, **composing})
    page.get_by_label("Temperature").press("Enter")
    upstream.say("Hi")
    ask(page, "Now")
    assert [asked.body["contents"][0]["parts"] for asked in upstream.asked] == [[{"text": "Now"}]]


def test_a_double_click_is_one_run_and_stops_nothing(page, upstream):
    upstream.stream(chunk("So far"), PAUSE, chunk(finish="STOP"))
    page.get_by_label("Prompt").fill("Hello")
    button(page, "Run").dblclick(delay=60)
    expect(page.locator("[data-answer]")).to_have_text("So far")
    upstream.resume()
    expect(page.locator("article")).to_have_attribute("data-status", "complete")
    assert len(upstream.asked) == 1


def test_an_error_opens_its_group_and_loses_nothing(page, upstream):
    open_group(page, "Sampling")
    page.get_by_label("Top P").fill("many")
    open_group(page, "Sampling")
    page.get_by_label("Prompt").fill("Keep me")
    button(page, "Run").click()
    expect(page.get_by_label("Top P")).to_be_focused()
    expect(page.get_by_label("Top P")).to_have_accessible_description("Type a number from 0 to 1, or leave it blank.")
    expect(page.get_by_label("Top P")).to_have_value("many")
    expect(page.get_by_label("Prompt")).to_have_value("Keep me")
    assert upstream.asked == []


def test_choosing_a_model_explains_a_level_that_it_lacks(page):
    page.get_by_role("radio", name="Min").check()
    page.get_by_label("Model").click()
    page.get_by_role("option", name="gemini-3.8-flash", exact=True).click()
    expect(page.locator("#feedback-thinking_level")).to_contain_text("gemini-3.8-flash refuses this level")


def test_what_is_changed_during_a_reply_survives_an_immediate_reload(page, upstream):
    upstream.stream(chunk("So far"), PAUSE)
    start(page, "Hello")
    page.get_by_label("Attach files").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": image()})
    expect(page.locator("attachment-tray [data-state=ready]")).to_be_visible()
    page.get_by_label("Model").fill("another-model")
    page.get_by_label("Prompt").fill("Half a thought")
    page.reload()
    expect(page.get_by_label("Prompt")).to_have_value("Half a thought")
    expect(page.get_by_label("Model")).to_have_value("another-model")
    expect(page.locator("attachment-tray [data-state=ready]")).to_contain_text("a.png")
    button(page, "Stop").click()
    expect(page.locator("article")).to_have_attribute("data-status", "stopped")
    expect(page.locator("[data-answer]")).to_have_text("So far")


def test_the_draft_is_back_after_signing_in_again(page, upstream, username):
    upstream.say("Hi")
    ask(page, "Hello")
    url = page.url
    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Prompt").fill("Typed too late")
    button(page, "Run").click()
    page.get_by_label("Username").fill(username)
    expect(page.locator("#turns")).to_have_count(0)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Sign in").click()
    expect(page).to_have_url(url)
    expect(page.get_by_label("Prompt")).to_have_value("Typed too late")


def test_a_prompt_stays_while_the_server_cannot_be_reached(page, upstream):
    page.route("**/run/", lambda route: route.abort(), times=1)
    page.get_by_label("Prompt").fill("Keep me")
    button(page, "Run").click()
    expect(page.locator("#toasts")).to_contain_text("could not be reached")
    upstream.say("Hi")
    button(page, "Run").click()
    expect(page.locator("[data-prompt]")).to_have_text("Keep me")


def test_each_name_that_automation_relies_on_finds_one_control(page, upstream):
    labels = ["Prompt", "System instruction", "Model", "Temperature", "Max output tokens", "JSON schema"]
    labels += ["Attach files", "Stream", "GenerateContent", "Interactions"]
    upstream.say("Hi")
    upstream.stream(chunk("So far"), PAUSE)
    ask(page, "One")
    start(page, "Two")
    page.get_by_role("radio", name="Interactions").check()
    page.locator("details").evaluate_all("folds => folds.forEach((fold) => fold.open = true)")
    found = {label: page.get_by_label(label).count() for label in labels}
    found |= {name: page.get_by_role("button", name=name).count() for name in ("Run", "Stop")}
    assert found == dict.fromkeys(found, 1)
