from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench_page import button


def test_a_live_link_streams_catches_up_and_is_revoked_in_mid_stream(page, browser, server, bench, upstream):
    upstream.stream(chunk({"text": "Pondering", "thought": True}, "```\nprint(1)\n```", finish="STOP"))
    bench.ask("First")
    page.goto(bench.url)
    button(page, "Share").click()
    preview = page.frame_locator(".share-dialog iframe")
    expect(preview.locator("[data-answer]")).to_contain_text("print(1)")
    expect(preview.locator("[data-thought]")).to_have_count(0)
    page.get_by_label("Include thinking").check()
    expect(preview.locator("[data-thought]")).to_have_text("Pondering")
    page.get_by_label("Anyone with the link").check()
    page.get_by_label("Live", exact=True).check()
    button(page, "Create link").click()
    url = page.get_by_label("Link", exact=True).input_value()

    with watched_page(browser, server, permissions=["clipboard-read", "clipboard-write"]) as viewer:
        held = []
        viewer.route_web_socket(
            "**/socket/", lambda route: held.append(route) if not held else route.connect_to_server()
        )
        viewer.goto(url)
        button(viewer, "Copy the code").click()
        expect(viewer.locator("[data-copy-code] .icon-check")).to_be_visible()
        assert viewer.evaluate("navigator.clipboard.readText()").strip() == "print(1)"

        upstream.say("Missed")
        bench.ask("Second")
        held[0].close()
        expect(viewer.locator("article").last).to_contain_text("Missed")

        upstream.stream(chunk("So far"), PAUSE, chunk(" and the rest", finish="STOP"))
        bench.start("Third")
        expect(viewer.locator("[data-status=running]")).to_contain_text("So far")
        expect(viewer.locator("[data-prompt]")).to_have_text(["First", "Second", "Third"])
        button(page, "Revoke").click()
        expect(viewer.get_by_role("heading")).to_have_text("This link is not available")
        upstream.resume()
        expect(viewer.locator("article")).to_have_count(0)
