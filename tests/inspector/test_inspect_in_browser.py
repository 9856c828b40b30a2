import json

from playwright.sync_api import expect

from tests.support.upstream import chunk
from tests.support.workbench_page import ask, button


def test_a_request_is_looked_at_before_and_after_it_is_sent(bench, upstream, page):
    page.goto(f"{bench.server.url}/?connection={bench.form['connection']}")
    text = "x" * 30_000 + "END"
    page.get_by_label("Prompt").fill(text)
    expect(page.locator("#token-estimate")).to_have_text("about 7,501 tokens")
    upstream.answer({"totalTokens": 4321})
    button(page, "Show the request").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("4,321 tokens")
    dialog.get_by_role("button", name="Show more").click()
    expect(dialog).to_contain_text("xxEND")
    with page.expect_download() as download:
        button(page, "Download in full").click()
    page.keyboard.press("Escape")

    upstream.stream(chunk("Hi", finish="STOP", usageMetadata={"promptTokenCount": 4321, "candidatesTokenCount": 9}))
    ask(page, text)
    assert json.loads(download.value.path().read_bytes()) == upstream.last_body
    expect(page.locator("#token-estimate")).to_have_text("about 4,330 tokens")
    button(page, "Inspect").click()
    button(page, "Request").click()
    expect(dialog).to_contain_text("Response: 200")
    expect(button(page, "Request")).to_be_focused()
    button(page, "Timeline").click()
    dialog.locator("[data-kind=received] summary").click()
    expect(dialog.locator("[data-kind=received] pre")).to_contain_text('"candidatesTokenCount": 9')
