from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from playground.gemini.signatures import new_secret
from tests.support.browser import watched_page
from tests.support.deliveries import ServedInbox, event


def test_the_inbox_updates_live_keeps_open_folds_and_catches_up(browser, own_server):
    own_server.create_user("ada", admin=True)
    inbox = ServedInbox(own_server, "ada")
    with watched_page(browser, own_server, "ada", permissions=["clipboard-read", "clipboard-write"]) as page:
        page.goto("/webhooks/inbox/")
        expect(page.get_by_text("Nothing has arrived yet")).to_be_visible()
        page.get_by_role("button", name="Copy").click()
        expect(page.locator("copyable-address .icon-check")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == inbox.url

        rows = page.locator(".received")
        inbox.deliver(event("<b>first</b>" + "x" * 300))
        expect(rows).to_contain_text(["Verified"])
        rows.locator("summary").press("Enter")
        first_body = page.get_by_text("<b>first</b>")
        inbox.deliver(event("second"), new_secret())
        expect(rows).to_contain_text(["matches no secret", "Verified"])
        expect(first_body).to_be_visible()
        expect(rows.last.locator("summary")).to_be_focused()
        assert [found["id"] for found in Axe().run(page).response["violations"]] == []

        # What arrives while the socket is down is announced to nobody.
        own_server.kill()
        own_server.sql(
            "INSERT INTO webhooks_received (inbox_id, received_at, verdict, is_verified, message_digest, event_type,"
            " headers) SELECT owner_id, CURRENT_TIMESTAMP, 'stale', FALSE, '', 'missed', '{}' FROM webhooks_inbox"
        )
        own_server.start()
        expect(rows.first).to_contain_text("missed", timeout=15_000)

        for number in range(21):
            inbox.deliver(event(kind=f"later.{number}"))
        expect(rows.first).to_contain_text("later.20")
        expect(rows).to_have_count(21)
        expect(rows.last).to_contain_text("<b>first</b>")
        expect(first_body).to_be_visible()
        page.set_viewport_size({"width": 375, "height": 740})
        assert page.locator(".page-scroll").evaluate("box => box.scrollWidth <= box.clientWidth")

        page.get_by_role("link", name="Older").click()
        expect(rows).to_have_count(4)
        page.get_by_role("button", name="Replace address").click()
        page.get_by_role("button", name="Replace", exact=True).click()
        expect(page.get_by_label("Inbox address")).not_to_have_value(inbox.url)
