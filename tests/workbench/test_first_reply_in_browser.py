import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.files import image
from tests.support.server import PASSWORD
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, open_group, start

SCHEMA = {
    "type": "object",
    "properties": {
        "notes": {"type": "array", "items": {"type": "string"}, "minItems": 12},
        "count": {"type": "integer"},
    },
    "required": ["notes", "count"],
}


def test_from_the_setup_link_to_a_streamed_reply_with_a_reload_midway(browser, own_server):
    with watched_page(browser, own_server) as page:
        page.goto(own_server.setup_link)
        page.get_by_label("Username").fill("ada")
        for field in page.locator("input[type=password]").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Create").click()
        page.get_by_role("link", name="Try the sandbox").click()

        page.get_by_label("System instruction").fill("Be brief.")
        page.get_by_label("Model").fill("gemini-3-flash-preview")
        page.get_by_label("Temperature").fill("0,7")
        page.get_by_label("Max output tokens").fill("4096")
        page.get_by_label("Show thought summaries").check()
        open_group(page, "Structured output")
        page.get_by_label("JSON schema").fill(json.dumps(SCHEMA))
        page.get_by_label("Attach files").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": image()})
        reply = start(page, "List what you see [sandbox: stall=4]")
        expect(reply.locator("[data-answer]")).to_contain_text("notes")
        so_far = reply.locator("[data-answer]").text_content()

        page.reload()
        expect(reply.locator("[data-answer]")).to_contain_text(so_far)
        expect(reply).to_have_attribute("data-status", "running")
        expect(page.get_by_label("Temperature")).to_have_value("0,7")
        expect(page.get_by_label("Prompt")).to_have_value("")
        expect(reply).to_have_attribute("data-status", "complete")
        expect(reply).to_contain_text("Matches the schema")
        expect(page.locator(".prompt img")).to_be_visible()
        assert len(json.loads(reply.locator("[data-answer] pre").text_content())["notes"]) >= 12
        assert_same_as_a_fresh_load(page)

        [(request,)] = own_server.sql("SELECT request FROM runs_run")
        body = json.loads(request)["body"]
        assert body["systemInstruction"] == {"parts": [{"text": "Be brief."}]}
        assert (body["generationConfig"]["temperature"], body["generationConfig"]["responseJsonSchema"]) == (
            0.7,
            SCHEMA,
        )


@pytest.mark.parametrize(
    ("starter", "shows"),
    [
        ("Extract to a schema", ["[data-verdict=valid]"]),
        ("Describe an image", ["[data-answer]:has-text('960 × 600')"]),
        ("Watch it think", ["[data-thought]"]),
        ("Write a long answer", ["h2", "table", "pre b", "math"]),
    ],
)
def test_a_starter_runs_in_one_click(page, starter, shows):
    page.goto("/connections/sandbox/")
    page.get_by_role("button", name=starter).click()
    reply = page.locator("article[data-status=complete]")
    expect(reply).to_contain_text("simulated")
    for selector in shows:
        expect(reply.locator(selector).first).to_be_attached()
    assert_same_as_a_fresh_load(page)


def test_a_conversation_is_listed_renamed_and_deleted(page):
    page.goto("/connections/sandbox/")
    ask(page, "Name me [sandbox: rate=0]")
    listed = page.locator("#conversation-list a")
    expect(listed).to_have_text("Name me [sandbox: rate=0]")
    button(page, "Rename").click()
    page.get_by_label("Title").fill("Renamed")
    button(page, "Save").click()
    expect(listed).to_have_text("Renamed")
    expect(page).to_have_title("Renamed · Gemini Playground")
    button(page, "More").click()
    button(page, "Delete conversation").click()
    expect(page.get_by_text("Your conversations will be listed here")).to_be_visible()
