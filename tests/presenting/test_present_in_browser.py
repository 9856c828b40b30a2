from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench_page import button

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}


def test_a_phone_and_a_late_joiner_follow_replays_and_a_live_question(browser, server, page, bench, upstream):
    upstream.stream(chunk({"text": "PONDER", "thought": True}, "First half."), PAUSE, chunk(" The end.", finish="STOP"))
    run = bench.start("Tell me a story")
    bench.showing(run, "First half.")
    upstream.resume()
    bench.ended(run)
    stretch_replay(page)

    page.goto(bench.url)
    page.get_by_role("link", name="Present").click()
    expect(page.locator("#turns")).to_have_text("Tell me a story")
    button(page, "Follow along").click()
    page.get_by_label("Anyone with the link").check()
    page.get_by_label("Include live questions").check()
    button(page, "Create link").click()
    expect(page.locator("#lead svg")).to_be_visible()
    expect(page.locator("#lead")).to_contain_text("works only on this computer")
    address = page.locator(".address").inner_text()
    link_id = page.locator(".lead-code").get_attribute("data-code-url").split("/")[-2]
    button(page, "Go on presenting").click()

    with watched_page(browser, server, **PHONE) as phone, watched_page(browser, server) as late:
        heard = []
        for follower in (phone, late):
            stretch_replay(follower)
            follower.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
        phone.goto(address)
        expect(phone.locator(".stage #turns")).to_have_text("Tell me a story")

        page.keyboard.press("Space")
        expect(page.locator("[data-answer]")).to_contain_text("First half.")
        late.goto(address)
        screens = (page, phone, late)
        for screen in screens:
            expect(screen.locator("#mode")).to_have_text("Replay")
            expect(screen.locator("[data-status=running] [data-answer]")).to_contain_text("First half.")
        page.keyboard.press("PageDown")
        for screen in screens:
            expect(screen.locator("[data-status=complete] [data-answer]")).to_have_text("First half. The end.")
            assert screen.locator("#turns").inner_html() == page.locator("#turns").inner_html()
        assert len(upstream.asked) == 1

        page.context.set_offline(True)
        page.keyboard.press("Home")
        expect(page.locator("article")).to_have_count(0)
        page.keyboard.press("End")
        expect(page.locator("[data-status=complete]")).to_contain_text("The end.")
        page.context.set_offline(False)

        phone.get_by_role("link", name="Stop following and read").click()
        phone.get_by_role("link", name="Follow the presenter").click()

        upstream.answer(error(400, "UPSTREAMWORDS"), 400)
        page.keyboard.press("a")
        page.get_by_role("textbox", name="Question").fill("And then?")
        page.keyboard.press("Enter")
        button(page, "Ask again").click()
        expect(page.locator("textarea")).to_have_value("And then?")
        upstream.stream(chunk({"text": "PONDER", "thought": True}, "Fresh words"), PAUSE)
        button(page, "Ask").click()
        for screen in screens:
            expect(screen.locator("[data-status=running] [data-answer]")).to_have_text("Fresh words")
            expect(screen.locator("#mode")).to_have_text("Live")
        assert len(upstream.last_body["contents"]) == 3
        expect(page.locator("#followers")).to_have_text("2 following")
        button(page, "Stop").click()
        expect(phone.locator("article")).to_have_attribute("data-status", "stopped")
        assert phone.evaluate("document.documentElement.scrollWidth") == 375

        page.keyboard.press("Escape")
        expect(phone.get_by_text("The presentation has ended.")).to_be_visible()
        bench.http.post(f"/links/{link_id}/revoke/")
        expect(late.get_by_text("Fresh words")).to_have_count(0)
        assert "Fresh words" in str(heard)
        assert "PONDER" not in str(heard)
        assert "UPSTREAMWORDS" not in str(heard)


def stretch_replay(page):
    """Hold every replay before its end, so that nothing here races it."""

    def stretched(route):
        step = route.fetch().json()
        if step["replay"]:
            step["replay"]["end_ms"] = 600_000
        route.fulfill(json=step)

    page.route("**/steps/*", stretched)
