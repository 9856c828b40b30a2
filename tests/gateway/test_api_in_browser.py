from playwright.sync_api import expect

from tests.support.api import WHOLE


def test_a_token_is_made_and_its_call_joins_a_dataset_and_opens(page, server):
    page.goto(f"{server.url}/api/")
    page.get_by_label("Name").fill("Shop")
    page.get_by_role("button", name="Create token").click()
    token = page.locator("[data-token]").inner_text()
    page.reload()
    assert token not in page.content()

    page.get_by_role("link", name="Captured").click()
    with server.client(headers={"x-goog-api-key": token}) as api:
        api.post(WHOLE, json={"contents": [{"parts": [{"text": "Where is my order? [sandbox: rate=0]"}]}]})
    page.get_by_role("button", name="Refresh").click()
    page.get_by_role("link", name="Where is my order?").click()
    expect(page.locator("article[data-status=complete] [data-answer]")).to_contain_text("Simulated")

    page.get_by_role("button", name="Add to a dataset").click()
    page.get_by_label("Name", exact=True).fill("Traffic")
    page.get_by_role("button", name="Add the row").click()
    expect(page.get_by_text("Added as row 1")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Open in the workbench").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("gemini-3.5-flash")
    expect(page.locator("[data-answer]")).to_contain_text("Simulated")
