import html
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.transfer.readers.curl import parse
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
from tests.support.workbench_page import ask, button


def code_in(response):
    return html.unescape(re.sub("<[^>]+>", "", re.search("<pre>(.*)</pre>", response.text, re.DOTALL)[1]))


def test_the_form_and_its_run_give_the_request_that_was_sent(bench, upstream):  # noqa: F811
    bench.form |= {"temperature": "0", "seed": "0", "thinking_budget": "0", "model": "gemini-2.5-flash"}
    assert "Write your prompt here." in code_in(bench.post("/code/", prompt=""))
    prompt = "<b>'$x' `y` \\\n中文"
    before = bench.post("/code/", prompt=prompt)
    upstream.say("Fine")
    reply = bench.ask(prompt)
    config = upstream.last_body["generationConfig"]
    assert (config["temperature"], config["seed"], config["thinkingConfig"]["thinkingBudget"]) == (0, 0, 0)
    for response in (before, bench.http.get(f"/runs/{reply.id}/code/")):
        assert parse(code_in(response)).body == upstream.last_body
        assert "a-key-for-the-fake-upstream" not in response.text
    refused = bench.post("/code/", prompt="Hi", temperature="warm")
    assert (refused.status_code, "Temperature" in refused.text) == (422, True)


@pytest.mark.browser
def test_code_is_shown_switched_and_downloaded(page):
    page.goto("/")
    page.get_by_label("Connection").select_option(label="Sandbox (simulated)")
    page.locator("input[type=file]").first.set_input_files({"name": "my notes.txt", "mimeType": "", "buffer": b"Notes"})
    expect(page.locator("[name=attachments]")).to_have_count(1)
    page.get_by_label("Prompt").fill("Read 中文")
    button(page, "Get code").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("curl")).to_be_checked()
    expect(dialog.locator("pre")).to_contain_text("Read 中文")
    page.keyboard.press("ArrowRight")
    expect(dialog.locator("pre")).to_contain_text("from google import genai")
    with page.expect_download() as script:
        button(dialog, "Download").click()
    code = Path(script.value.path()).read_text()
    assert (script.value.suggested_filename, code) == ("request.py", dialog.locator("pre").text_content())
    with page.expect_download() as download:
        button(dialog, "Zip with the files").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            "request.py": code,
            "my_notes.txt": "Notes",
        }
    page.keyboard.press("Escape")

    button(ask(page, "Sent words"), "Code for this reply").click()
    expect(dialog.locator("pre")).to_contain_text("Sent words")
