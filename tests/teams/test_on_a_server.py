import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.server import PASSWORD


def at_once(requests):
    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(lambda request: request[0].post(request[1]).status_code, requests))


def test_uses_and_ownership_hold_under_concurrent_requests(server, username):
    names = [f"joiner-{uuid.uuid4().hex[:8]}" for _ in range(6)]
    for name in names:
        server.create_user(name)
    with ExitStack() as stack:
        owner, *joiners = (stack.enter_context(server.signed_in(name)) for name in [username, *names])
        team = owner.post("/teams/", data={"name": "Race"}).headers["Location"]
        page = owner.post(f"{team}invitations/", data={"role": "editor", "lifetime": 1, "max_uses": 3}).text
        link = re.search(r"/teams/join/\?token=\w+", page)[0]
        assert at_once([(joiner, link) for joiner in joiners]) == [302] * 3 + [404] * 3

        in_role = "SELECT user_id FROM teams_membership WHERE team_id = ? AND role = ?"
        team_id = uuid.UUID(team.split("/")[2]).hex
        editors = server.sql(in_role, team_id, "editor")
        assert at_once([(owner, f"{team}members/{id}/hand-over/") for (id,) in editors]) == [302, 404, 404]
        assert server.sql(in_role, team_id, "owner") in [[editor] for editor in editors]
    assert link.split("=")[1] not in server.output()


def test_a_newcomer_joins_by_a_link_leaves_and_signs_in_to_join_again(browser, server, page):
    name = f"newcomer-{uuid.uuid4().hex[:8]}"
    page.goto("/teams/")
    page.get_by_label("Team name").fill("Research")
    page.get_by_role("button", name="Create team").click()
    expect(page.locator("#invitations")).to_contain_text("works only on this computer")
    page.get_by_role("button", name="Create invitation link").click()
    expect(page.get_by_label("Invitation link")).to_be_focused()
    link = page.get_by_label("Invitation link").input_value()

    with watched_page(browser, server) as guest:
        guest.goto(link)
        guest.get_by_label("Username").fill(name)
        guest.get_by_label("Password", exact=True).fill(PASSWORD)
        guest.get_by_label("Password again").fill(PASSWORD)
        guest.get_by_role("button", name="Create account and join").click()
        guest.get_by_role("button", name="Leave team").click()
        guest.get_by_role("button", name="Leave", exact=True).click()
        expect(guest.get_by_text("You are in no team yet")).to_be_visible()

        guest.context.clear_cookies()
        guest.goto(link)
        guest.get_by_role("link", name="Sign in to join").click()
        guest.get_by_label("Username").fill(name)
        guest.get_by_label("Password", exact=True).fill(PASSWORD)
        guest.get_by_role("button", name="Sign in", exact=True).click()
        guest.get_by_role("button", name="Join team").click()
        expect(guest.get_by_text("You have joined Research")).to_be_visible()

    page.reload()
    page.get_by_role("group", name=name).get_by_role("button", name="Make viewer").click()
    page.get_by_role("dialog").get_by_role("button", name="Make viewer").click()
    expect(page.locator("#audit-log")).to_contain_text(f"changed the role of {name} to viewer")
