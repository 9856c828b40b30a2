from datetime import UTC, datetime

from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.support.browser import watched_page
from tests.support.databases import from_now
from tests.support.workbench import eventually
from tests.support.workbench_page import button, open_group, start


def deliver(server, uri, secret, message_id):
    body, now = '{"type": "interaction.completed", "data": {"id": "none"}}', datetime.now(UTC)
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
    with server.client() as client:
        return client.post(uri, content=body, headers=headers).status_code


def test_create_ping_finish_a_background_run_rotate_and_refuse_the_old_secret(browser, own_server):
    own_server.create_user("ada")
    with watched_page(browser, own_server, "ada") as page:
        page.goto("/")
        page.get_by_role("link", name="Webhooks").click()
        page.get_by_role("link", name="New webhook").first.click()
        page.get_by_label("Name").fill("Mine")
        button(page, "Use my inbox").click()
        uri = page.get_by_label("URI").input_value()
        page.get_by_label("interaction.completed").check()
        button(page, "Create").click()
        old_secret = page.locator("webhook-secret code").text_content().strip()

        inbox = page.context.new_page()
        inbox.goto("/webhooks/inbox/")
        expect(inbox.get_by_text("Google cannot reach this server")).to_be_visible()
        button(page, "Ping").click()
        verified = inbox.locator(".received[data-verdict=secret]")
        expect(verified).to_contain_text("ping")

        workbench = page.context.new_page()
        workbench.goto("/connections/sandbox/")
        workbench.get_by_role("radio", name="Interactions").check()
        workbench.get_by_label("Stream").uncheck()
        open_group(workbench, "Storage and agents")
        workbench.get_by_label("Run in the background").check()
        reply = start(workbench, "Hello [sandbox: delay=10]")
        # Made hours old, the run is polled every five minutes, so only the delivery can finish it in time.
        eventually(lambda: own_server.sql("SELECT 1 FROM runs_run WHERE upstream_id != ''"))
        own_server.kill()
        own_server.sql("UPDATE runs_run SET started_at = ?", from_now(hours=-3))
        own_server.start()
        expect(reply).to_contain_text("checked every five minutes")
        expect(reply).to_have_attribute("data-status", "complete")
        expect(verified.first).to_contain_text("interaction.completed")
        expect(verified.first.locator("a[href^='/c/']")).to_have_count(1)

        assert deliver(own_server, uri, old_secret, "before") == 200
        page.get_by_role("combobox").select_option(label="Revoke the old secrets at once")
        button(page, "Rotate secret").click()
        page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
        expect(page.locator("webhook-secret code")).not_to_have_text(old_secret)
        new_secret = page.locator("webhook-secret code").text_content().strip()
        assert [deliver(own_server, uri, secret, secret[-6:]) for secret in (new_secret, old_secret)] == [200, 401]
        expect(inbox.locator(".received").first).to_contain_text("Refused")
