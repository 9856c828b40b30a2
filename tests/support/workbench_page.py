"""The workbench in a browser, by the names that automation may rely on."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_group(page, title):
    page.locator("details.group > summary", has_text=title).click()


def start(page, prompt):
    """Run a prompt, and return its reply."""
    count = page.locator("article").count()
    page.get_by_label("Prompt").fill(prompt)
    button(page, "Run").click()
    expect(page.locator("article")).to_have_count(count + 1)
    return page.locator("article").last


def ask(page, prompt, status="complete"):
    reply = start(page, prompt)
    expect(reply).to_have_attribute("data-status", status)
    return reply


def assert_same_as_a_fresh_load(page):
    """Compare the conversation's elements, attributes and text, leaving out what only the browser adds."""
    describe = """() => [...document.querySelectorAll("#turns, #turns *")].map((element) => [
        element.localName,
        [...element.attributes].filter(({ name, value }) => value && name !== "open")
            .map(({ name, value }) => name + value).sort(),
        [...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join("").trim(),
    ])"""
    live = page.evaluate(describe)
    page.reload()
    assert live == page.evaluate(describe)
