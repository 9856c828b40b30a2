import threading

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
KEY = "sk-browser-0123456789abcdef"


def test_a_connection_is_added_despite_a_slip_then_tested_and_deleted(page, upstream):
    page.goto("/connections/new/")
    page.get_by_label("Custom").check()
    page.get_by_label("Name", exact=True).fill("Staging")
    page.get_by_label("Base URL").fill("not an address")
    page.get_by_label("API key").fill(KEY)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Enter an address such as")).to_be_visible()
    expect(page.get_by_label("Base URL")).to_be_focused()
    expect(page.get_by_label("API key")).to_have_value(KEY)

    page.get_by_label("Base URL").fill(f"{upstream.url}/v1beta/")
    page.get_by_role("button", name="Save").click()
    row = page.locator(".connection", has_text=upstream.url)
    upstream.answer("/v1beta/models?", {"models": [{"name": "models/a"}]})
    release = threading.Event()
    upstream.before_answering = lambda: release.wait(15)
    row.get_by_role("button", name="Test").click()
    expect(row.get_by_text("Calling the service")).to_be_visible()
    release.set()
    expect(row.get_by_text("It offers 1 model.")).to_be_visible()
    assert upstream.asked[0].headers["x-goog-api-key"] == KEY

    row.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Deleted “Staging”")).to_be_visible()
    expect(row).to_have_count(0)


def test_presets_fill_the_form_without_losing_what_was_typed(page):
    page.goto("/connections/new/")
    expect(page.get_by_label("Google", exact=True)).to_be_checked()
    page.get_by_label("Base URL").fill("https://llm.test")
    expect(page.get_by_label("Custom")).to_be_checked()

    page.get_by_label("AIProxy gateway").check()
    expect(page.get_by_label("Base URL")).to_have_value("https://aiproxy-api.cloudcare.cn")
    expect(page.get_by_label("Name", exact=True)).to_have_value("AIProxy gateway")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("API key")).to_be_focused()
    expect(page.get_by_label("API key")).to_have_attribute("aria-invalid", "true")

    page.get_by_label("Custom").check()
    expect(page.get_by_label("Base URL")).to_have_value("https://llm.test")
