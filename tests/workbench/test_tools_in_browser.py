import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from playground.gemini.protocols import read_reply
from tests.support.upstream import chunk
from tests.support.workbench import eventually, text_of
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, open_group

TOKEN = "tok-9f8e7d6c5b4a39281706"
TEXT_BEFORE_EACH_MARKER = """(reply) => [...reply.querySelectorAll("[data-answer] .citation")].map((marker) => {
    const range = new Range();
    range.setStart(marker.closest("[data-answer]"), 0);
    range.setEndBefore(marker);
    const before = range.cloneContents();
    for (const earlier of before.querySelectorAll(".citation")) earlier.remove();
    return [marker.textContent, before.textContent];
})"""


def ending(text):
    return re.sub(r"[\s*]", "", text)[-6:]


@pytest.mark.parametrize("api", ["GenerateContent", "Interactions"])
def test_a_grounded_answer_in_chinese_has_its_markers_in_place(page, server, api):
    page.goto("/connections/sandbox/")
    page.get_by_role("radio", name=api).check()
    open_group(page, "Built-in tools")
    page.get_by_role("checkbox", name="Google Search").check()
    reply = ask(page, "今天北京的天气怎么样？")

    [(protocol, content)] = server.sql(
        "SELECT protocol, content FROM runs_turn WHERE id = ?", reply.get_attribute("data-run")
    )
    candidate = read_reply(protocol, json.loads(content)).leading
    cited = [
        (str(source + 1), ending(candidate.blocks[citation.block].text[: citation.end]))
        for citation in candidate.grounding.citations
        for source in citation.sources
    ]
    shown = [(number, ending(before)) for number, before in reply.evaluate(TEXT_BEFORE_EACH_MARKER)]
    assert len(shown) >= 2
    assert sorted(shown) == sorted(cited)
    assert all(words.endswith("。") for _, words in shown)
    expect(reply.get_by_role("list", name="Sources").get_by_role("link")).to_have_count(3)
    expect(reply.frame_locator("iframe").get_by_role("link").first).to_be_visible()
    assert_same_as_a_fresh_load(page)


def test_suggestions_keep_their_style_open_a_new_tab_and_run_no_script(bench, page, server, upstream):
    html = (
        f'<style>a {{ color: rgb(1, 2, 3) }}</style><a href="{server.url}/healthz">tea</a>'
        "<script>document.querySelector('a').textContent = 'ran'</script>"
    )
    response = chunk("Tea.", finish="STOP")
    response["candidates"][0]["groundingMetadata"] = {"searchEntryPoint": {"renderedContent": html}}
    upstream.stream(response)
    bench.ask("Hi")
    # A tab of its own, because the browser reports the blocked script as an error.
    tab = page.context.new_page()
    tab.goto(bench.url)
    link = tab.frame_locator("iframe").get_by_role("link")
    expect(link).to_have_css("color", "rgb(1, 2, 3)")
    eventually(lambda: tab.frames[1].evaluate("document.readyState") == "complete")
    expect(link).to_have_text("tea")
    with page.context.expect_page() as opened:
        link.click()
    expect(opened.value).to_have_url(f"{server.url}/healthz")


def test_tools_show_their_options_and_an_mcp_header_is_typed_once(bench, page, server, upstream):
    posts = []
    page.on("request", lambda request: TOKEN in (request.post_data or "") and posts.append(request.url))
    page.goto("/")
    open_group(page, "Built-in tools")
    retrieval = page.get_by_role("checkbox", name="Retrieval")
    expect(page.get_by_label("Latitude")).to_be_hidden()
    expect(retrieval).to_be_hidden()
    page.get_by_role("radio", name="Interactions").check()
    retrieval.check()
    page.get_by_role("radio", name="GenerateContent").check()
    expect(page.get_by_label("Datastores")).to_be_visible()
    expect(page.locator("#feedback-protocol")).to_contain_text("Retrieval")

    page.get_by_role("checkbox", name="MCP servers").check()
    button(page, "Add a server").click()
    dialog = page.get_by_role("dialog", name="MCP server")
    dialog.get_by_label("Name").fill("desk")
    dialog.get_by_label("Headers", exact=True).fill(f"Authorization: Bearer {TOKEN}")
    button(dialog, "Save").click()
    expect(dialog).to_contain_text("Enter the server's address.")
    assert Axe().run(page).violations_count == 0
    dialog.get_by_label("URL").fill("https://mcp.example/v1")
    dialog.get_by_label("URL").press("Enter")
    expect(page.locator("mcp-servers > ul > li")).to_contain_text("Authorization")

    page.reload()
    upstream.say("Hello")
    ask(page, "Hi")
    assert TOKEN in json.dumps(upstream.last_body)
    assert set(posts) == {f"{server.url}/connections/mcp/"}
    assert TOKEN not in page.content() + page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    open_group(page, "Built-in tools")
    button(page, "Edit the server").click()
    expect(dialog.get_by_label("Headers", exact=True)).to_have_value("")
    dialog.get_by_label("URL").fill("https://other.example")
    button(dialog, "Save").click()
    expect(dialog).to_contain_text("The URL changed")
    button(dialog, "Cancel").click()
    button(page, "Remove the server").click()
    expect(page.locator("mcp-servers > ul > li")).to_have_count(0)
    assert "mcp.example" not in text_of(bench.page("/connections/"))
