import json

from playwright.sync_api import expect

from tests.support.imports import PNG, call, model, studio, user

WITH_TOOLS = {
    "tools": [{"type": "function", "function": {"name": "f"}}],
    "tool_choice": "none",
    "messages": [
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}]},
        {"role": "assistant", "tool_calls": [call("1", "f", "{}")]},
        {"role": "tool", "tool_call_id": "1", "content": "42"},
        {"role": "assistant", "content": "It is 42."},
        {"role": "user", "content": "Go on"},
    ],
}
FROM_STUDIO = studio(
    *({"driveImage": {"id": "D"}}, user("Hi"), model("Plan", isThought=True), model("Hello")),
    *(user("Again"), model("", errorMessage="Internal")),
    pending="Go on",
)


def test_an_imported_conversation_goes_on_at_once_on_both_protocols(page, server):
    page.goto(server.url)
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Paste").fill(json.dumps([WITH_TOOLS, FROM_STUDIO] * 2))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 4 conversations.")).to_be_visible()
    urls = [link.get_attribute("href") for link in page.get_by_role("link", name="Open", exact=True).all()]
    for url, protocol in zip(urls, ["GenerateContent"] * 2 + ["Interactions"] * 2, strict=True):
        page.goto(server.url + url)
        expect(page.get_by_label("Prompt", exact=True)).to_have_value("Go on")
        sandbox = page.get_by_role("option", name="Sandbox").get_attribute("value")
        page.get_by_label("Connection", exact=True).select_option(sandbox)
        page.get_by_role("radio", name=protocol).check(force=True)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("article")).to_have_count(3, timeout=30_000)
        expect(page.locator("article").last).to_have_attribute("data-status", "complete", timeout=30_000)
