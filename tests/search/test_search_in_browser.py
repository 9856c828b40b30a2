import pytest
from playwright.sync_api import expect

from tests.support.browser import watched_page


@pytest.fixture
def tab(browser, bench):
    with watched_page(browser, bench.server, bench.username) as page:
        yield page


def test_search_by_keyboard_opens_an_old_turn_on_another_branch_and_delete_can_be_undone(tab, bench, upstream):
    upstream.say("今天北京的天气很好")
    first = bench.ask("Start")
    for number in range(7):
        upstream.say("A line.\n\n" * 12)
        bench.ask(f"More {number}")
    upstream.say("Another answer")
    bench.retry(first)

    tab.goto(bench.server.url)
    tab.keyboard.press("Control+k")
    tab.get_by_role("searchbox").fill("天气")
    expect(tab.locator("mark")).to_have_text("天气")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator(f"#turn-{first.id}")).to_be_focused()
    expect(tab.get_by_text("今天北京的天气很好")).to_be_in_viewport()

    tab.get_by_role("button", name="More", exact=True).click()
    tab.get_by_role("button", name="Pin", exact=True).click()
    expect(tab.get_by_role("heading", name="Pinned")).to_be_visible()
    tab.get_by_role("button", name="Delete conversation").click()
    tab.get_by_role("button", name="Undo").click()
    expect(tab.get_by_text("Another answer")).to_be_visible()
