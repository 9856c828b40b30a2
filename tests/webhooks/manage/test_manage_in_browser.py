import pytest

from playground.gemini.webhooks_api import EVENTS
from tests.support.managed_webhooks import KEY

expect = pytest.importorskip("playwright.sync_api").expect
Axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe


def press(page, name):
    page.get_by_role("button", name=name).click()


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_webhooks_are_managed_on_the_sandbox_and_delivered_here_when_a_gateway_cannot(page, server, username, upstream):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/connections/")
    page.get_by_role("link", name="Webhooks").click()
    page.get_by_role("link", name="New webhook").click()
    page.get_by_label("Name").fill("Orders")
    page.get_by_label("URI").fill("ftp://receiver.test")
    for event in EVENTS:
        page.get_by_label(event).check()
    press(page, "Create")
    expect(page.get_by_text("Enter an http or https address")).to_be_visible()
    expect(page.get_by_label("URI")).to_be_focused()
    assert_accessible(page)
    press(page, "Use my inbox")
    expect(page.get_by_text("Google cannot reach this server")).to_be_hidden()
    press(page, "Create")

    shown = page.locator("webhook-secret code")
    press(page, "Copy")
    expect(page.locator("webhook-secret .icon-check")).to_be_visible()
    first = shown.inner_text()
    assert page.evaluate("navigator.clipboard.readText()") == first
    assert_accessible(page)
    page.get_by_role("link", name="Edit").click()
    expect(page.get_by_label("video.generated")).to_be_checked()
    page.go_back()
    expect(page.get_by_text("Does not expire")).to_be_visible()
    assert first not in page.content()

    press(page, "Ping")
    expect(page.get_by_text("A ping is on its way")).to_be_visible()
    press(page, "Rotate secret")
    expect(shown).not_to_have_text(first)
    expect(page.locator(".webhook-secrets code")).to_have_count(2)
    expect(page.get_by_text("Expires ")).to_be_visible()
    press(page, "Disable")
    expect(page.get_by_role("button", name="Enable")).to_be_visible()

    # Under another id, ours looks removed and the real one looks made elsewhere.
    id = page.url.split("/")[-2].replace("-", "")
    [(upstream_id,)] = server.sql("SELECT upstream_id FROM webhooks_webhook WHERE id = ?", id)
    server.sql("UPDATE webhooks_webhook SET upstream_id = 'wh_gone' WHERE id = ?", id)
    page.get_by_role("link", name="Webhooks").click()
    press(page, "Refresh")
    unclaimed = page.locator(f"li:has([value='{upstream_id}'])")
    expect(unclaimed).to_contain_text("Unclaimed")
    assert_accessible(page)
    unclaimed.get_by_role("button", name="Delete").click()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("Deleted the webhook")).to_be_visible()
    press(page.get_by_role("main"), "Dismiss")
    expect(page.get_by_text("You have no webhook yet")).to_be_visible()

    with server.signed_in(username) as client:
        gateway = {"name": "Gateway", "base_url": upstream.url, "key": KEY, "version": "v1beta", "auth": "header"}
        client.post("/connections/new/", data=gateway)
    page.get_by_role("link", name="New webhook").click()
    press(page, "Use my inbox")
    expect(page.get_by_text("Google cannot reach this server")).to_be_visible()
    page.get_by_label("interaction.failed").check()
    page.get_by_label("batch.failed").check()
    press(page, "Create")
    expect(page.get_by_text("This connection has no Webhooks API")).to_be_visible()
    press(page, "This playground")
    expect(page.locator("[data-unticked]:visible")).to_contain_text("batch.failed")
    expect(page.get_by_label("batch.failed")).not_to_be_checked()
    press(page, "This playground")
    expect(shown).to_contain_text("whsec_")
    expect(page.get_by_role("heading", name="Deliveries")).to_be_visible()
    with server.signed_in(username) as client:
        client.post(f"{page.url}ping/")
    expect(page.locator("[data-delivery=delivered]")).to_contain_text("ping")
    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("You have no webhook yet")).to_be_visible()
