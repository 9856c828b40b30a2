import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.workbench_page import ask, button, open_group

SCHEMA = {"type": "object", "properties": {"queue": {"enum": ["billing", "bug"]}}, "required": ["queue"]}
# As Excel saves it in much of Europe. The sandbox answers with a queue that its prompt names.
TICKETS = "\ufeffTicket ;Expected\r\nA billing mix-up;billing\r\nA bug in the café menu;bug\r\n".encode()


def save_as_prompt(page, label, name=None):
    button(page, "More").click()
    button(page, "Save as prompt").click()
    dialog = page.get_by_role("dialog")
    if name:
        dialog.get_by_label("Name").fill(name)
    else:
        dialog.get_by_label("as examples").uncheck()
    button(dialog, "Save").click()
    expect(dialog).to_contain_text(f"Saved as {label}.")
    button(dialog, "Done").click()


def test_from_a_conversation_to_a_broken_row_in_the_workbench(page):
    page.goto("/")
    page.get_by_role("link", name="Try the sandbox").click()
    open_group(page, "Structured output")
    page.get_by_label("JSON schema").fill(json.dumps(SCHEMA))
    page.get_by_label("Prompt").fill("Sort this: {{ticket}}")
    button(page, "Make {{ticket}} a variable").click()
    page.get_by_label("{{ticket}}", exact=True).fill("A bug in the search")
    expect(ask(page, "Sort this: {{ticket}}")).to_contain_text("bug")
    save_as_prompt(page, "Triage v1", name="Triage")
    page.get_by_label("Prompt").fill("Most are about billing. Sort this: {{ticket}}")
    page.get_by_label("JSON schema").fill(json.dumps(SCHEMA).replace("bug", "other"))
    save_as_prompt(page, "Triage v2")

    page.get_by_role("link", name="Evaluations").click()
    page.get_by_role("link", name="Upload or type a dataset").click()
    page.get_by_role("link", name="Upload", exact=True).click()
    page.get_by_label("File").set_input_files({"name": "Tickets.csv", "mimeType": "text/csv", "buffer": TICKETS})
    button(page, "Preview").click()
    button(page, "Save the rows").click()
    page.get_by_role("link", name="Evaluate").click()

    expect(page.get_by_label("{{ticket}}")).to_have_value("Ticket")
    expect(page.get_by_label("Field", exact=True)).to_have_value("queue")
    button(page, "Add a variant to compare").click()
    button(page, "Make it the baseline").click()
    expect(page.get_by_role("group", name="Variant 1").locator("option:checked").first).to_have_text("Triage v1")
    expect(page.locator("#totals")).to_contain_text("4 calls · about $")

    button(page, "Add a check").click()
    added = page.get_by_role("group", name="Check 3")
    added.get_by_label("Check", exact=True).select_option("regex")
    added.get_by_label("Pattern").fill("(queue")
    expect(added).to_contain_text("A bracket has no partner.")
    assert Axe().run(page).violations_count == 0
    added.get_by_label("Pattern").fill("(queue)")
    button(page, "Start evaluation").dblclick()

    page.get_by_role("link", name="Broken 1").click()
    expect(page.locator(".results-grid tbody tr")).to_have_count(1)
    page.locator(".results-grid").get_by_role("button", name="Failed").click()
    expect(page.get_by_role("dialog")).to_contain_text('Expected queue to be “bug”, got "billing".')
    button(page, "Open in the workbench").click()
    expect(page.locator("#turns")).to_contain_text("Most are about billing. Sort this: A bug in the café menu")
    expect(page.locator("article").last).to_contain_text("billing")

    page.get_by_role("link", name="Evaluations").click()
    expect(page.locator(".evaluation")).to_have_count(1)
    expect(page.locator(".evaluation")).to_contain_text("Done 4 of 4")
