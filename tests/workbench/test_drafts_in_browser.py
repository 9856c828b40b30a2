from playwright.sync_api import expect

from tests.support.files import image
from tests.support.upstream import error
from tests.support.workbench import eventually
from tests.support.workbench_page import ask, button


def type_and_save(page, label, text):
    with page.expect_response("**/draft/"):
        page.get_by_label(label).fill(text)


def tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def test_another_tab_does_not_take_a_draft_away(bench, page, upstream):
    page.goto("/")
    type_and_save(page, "Prompt", "An essay")
    upstream.say("Hi")
    other = tab(page, "/")
    ask(other, "Something else")
    page.reload()
    expect(page.get_by_label("Prompt")).to_have_value("An essay")

    page.goto(other.url)
    type_and_save(page, "Prompt", "A follow-up")
    type_and_save(other, "Temperature", "0.5")
    third = tab(page, other.url)
    expect(third.get_by_label("Prompt")).to_have_value("A follow-up")
    expect(third.get_by_label("Temperature")).to_have_value("0.5")


def test_unsaved_text_outlives_its_tab_unless_something_newer_was_saved(bench, page):
    page.goto("/healthz")
    closing = tab(page, "/")
    closing.route("**/draft/", lambda route: route.abort())
    closing.get_by_label("Prompt").fill("Old half")
    closing.get_by_label("Temperature").fill("0.5")
    closing.goto("/healthz")
    bench.post("/draft/", prompt="Newer", changed="prompt")
    page.goto("/")
    expect(page.get_by_label("Temperature")).to_have_value("0.5")
    expect(page.get_by_label("Prompt")).to_have_value("Newer")


def test_a_prompt_that_was_accepted_unseen_does_not_come_back(bench, page, upstream):
    for text in ("One", "Two"):
        upstream.say(text)
    page.goto("/")
    ask(page, "First")
    page.route("**/run/", lambda route: (route.fetch(), route.abort()))
    page.get_by_label("Prompt").fill("Sent once")
    page.route("**/draft/", lambda route: route.abort())
    button(page, "Run").click()
    expect(page.locator("#toasts")).to_contain_text("could not be reached")
    page.reload()
    expect(page.locator("[data-prompt]").last).to_have_text("Sent once")
    expect(page.get_by_label("Prompt")).to_have_value("")


def test_text_typed_into_a_deleted_conversation_moves_to_a_new_one(bench, page, upstream):
    upstream.say("Hi")
    bench.ask("Hello")
    page.goto(bench.url)
    bench.http.post(f"/conversations/{bench.position['conversation']}/delete/")
    type_and_save(page, "Prompt", "Too late")
    expect(page.get_by_text("This conversation was deleted")).to_be_visible()
    page.get_by_role("link", name="New conversation").click()
    expect(page.get_by_label("Prompt")).to_have_value("Too late")


def test_a_refused_prompt_leaves_the_history_and_can_be_edited(bench, page, upstream):
    upstream.answer(error(400, "The image is unreadable."), 400)
    upstream.say("Hi")
    page.goto("/")
    page.get_by_label("Attach files").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": image()})
    ask(page, "Look", "failed")
    button(page, "Edit and send again").click()
    expect(page.get_by_label("Prompt")).to_have_value("Look")
    button(page, "Remove a.png").click()
    ask(page, "Never mind")
    assert eventually(lambda: upstream.last_body)["contents"] == [{"role": "user", "parts": [{"text": "Never mind"}]}]
