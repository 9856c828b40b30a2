import uuid

from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401
from tests.support.workbench_page import button


def team_with_a_viewer(server, owner):
    team, viewer = uuid.uuid4().hex, f"viewer-{uuid.uuid4().hex[:8]}"
    server.create_user(viewer)
    server.sql("INSERT INTO teams_team (id, name, created_at) VALUES (?, 'Research', CURRENT_TIMESTAMP)", team)
    for name, role in (owner, "owner"), (viewer, "viewer"):
        server.sql(
            "INSERT INTO teams_membership (team_id, user_id, role, joined_at)"
            " SELECT ?, id, ?, CURRENT_TIMESTAMP FROM accounts_user WHERE username = ?",
            *(team, role, name),
        )
    return uuid.UUID(team), viewer


def test_two_people_discuss_a_turn_live_and_lose_no_typing(browser, server, page, bench, upstream):  # noqa: F811
    upstream.say("The first answer")
    first = bench.ask("A question")
    upstream.say("The second answer")
    bench.retry(first)
    team, viewer = team_with_a_viewer(server, bench.username)
    page.goto(bench.url)
    assert not page.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('comments'))")
    bench.http.post(f"/conversations/{bench.position['conversation']}/team/", data={"team": team, "access": "view"})

    with watched_page(browser, server, viewer) as other:
        other.goto(bench.url)
        button(other, "Previous version").click()
        other.locator(f"#turn-{first.id}").get_by_label("Comment on this turn").click()
        other.get_by_label("New comment").fill("Is this\nright?")
        other.keyboard.press("Control+Enter")

        button(page, "All comments (1)").click()
        button(page, "Show the turn").click()
        expect(page.locator(f"#turn-{first.id} .comment-button")).to_have_attribute("data-count", "1")
        reply = page.get_by_label("Your reply")
        reply.fill("Half a thou")
        other.get_by_label("Your reply").fill("I doubt it")
        button(other, "Reply").click()
        expect(page.locator(".comment-text")).to_have_text(["Is this\nright?", "I doubt it"])
        page.keyboard.type("ght")

        page.route("**/reply/", lambda route: route.abort(), times=1)
        button(page, "Reply").click()
        expect(page.locator("#comments")).to_contain_text("Your text is still here")
        expect(reply).to_have_value("Half a thought")
        button(page, "Reply").click()
        expect(other.locator(".comment-text").last).to_have_text("Half a thought")
        expect(reply).to_have_value("")

        button(other, "Edit comment").first.click()
        other.get_by_role("textbox", name="Your comment").fill("Is it right?")
        button(other, "Save").click()
        expect(page.locator(".comment-text").first).to_have_text("Is it right?")
        button(other, "Delete comment").last.click()
        button(other, "Delete").click()
        expect(page.locator(".comment-text")).to_have_count(2)
        button(page, "Resolve").click()
        expect(button(other, "Reopen")).to_be_visible()
        expect(button(other, "All comments")).to_be_attached()
