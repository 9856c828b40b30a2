from contextlib import closing

from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench_page import assert_same_as_a_fresh_load, button, start


def test_a_team_edits_watches_and_loses_a_member_in_mid_stream(browser, server, page, bench, upstream):
    upstream.say("First answer")
    bench.ask("First question", system_instruction="Be brief")
    with closing(Teammates(bench)) as team:
        team.share()
        team.take_over_connection(bench)
        bench.post("/draft/", changed=["connection"], bases="{}")
        bob, vera = team.member("bob").username, team.member("vera", "viewer").username
    with watched_page(browser, server, bob) as bobs, watched_page(browser, server, vera) as veras:
        for each in (page, bobs):
            each.goto(bench.url)
        expect(page.locator("#present > *")).to_have_count(2)
        expect(bobs.locator("#standing")).to_have_text("Team can edit", use_inner_text=True)

        page.get_by_label("Temperature").fill("0.3")
        expect(bobs.get_by_label("Temperature")).to_have_value("0.3")

        bobs.route("**/draft/", lambda route: route.abort())
        bobs.get_by_label("System instruction").fill("Be thorough")
        page.get_by_label("System instruction").fill("Be kind")
        expect(bobs.locator("#conflicts")).to_contain_text(f"{bench.username} also changed “System instruction”")
        bobs.unroute("**/draft/")
        bobs.reload()
        expect(bobs.locator("#conflicts")).to_contain_text("Be kind")
        expect(bobs.get_by_label("System instruction")).to_have_value("Be thorough")
        button(bobs, "Keep mine").click()
        expect(page.get_by_label("System instruction")).to_have_value("Be thorough")

        page.get_by_label("Prompt").fill("Still typing")
        upstream.stream(chunk("Early words. "), PAUSE, chunk("Later words. "), PAUSE, chunk("Last.", finish="STOP"))
        start(bobs, "Second question")
        expect(page.locator("article").last).to_contain_text("Early words.")
        expect(page.locator(".prompt strong")).to_have_text(["You", bob])
        expect(page.get_by_label("Prompt")).to_have_value("Still typing")

        veras.goto(bench.url)
        expect(veras.locator("article").last).to_contain_text("Early words.")
        expect(veras.get_by_label("Temperature")).to_be_disabled()
        expect(page.locator("#present > *")).to_have_count(3)
        upstream.resume()
        expect(veras.locator("article").last).to_contain_text("Later words.")

        team.remove(vera)
        expect(veras.get_by_text("You no longer have access")).to_be_visible()
        expect(page.locator("#present > *")).to_have_count(2)

        upstream.say("Beside it")
        button(page, "Run").click()
        expect(page.locator("#branch-notice")).to_contain_text("starts a branch")
        expect(bobs.locator(".pager")).to_have_text("1 / 2")
        upstream.resume()
        expect(bobs.locator("article").last).to_have_attribute("data-status", "complete")
        expect(veras.locator("article")).to_have_count(0)
        button(bobs, "Go there").click()
        expect(bobs.locator("article").last).to_have_attribute("data-status", "complete")
        expect(bobs.locator("article").last).to_contain_text("Beside it")
        assert_same_as_a_fresh_load(bobs)
