import re

from playwright.sync_api import expect

from tests.support.upstream import PAUSE, chunk

MAKE = """
from playground.datasets.rows import append_rows
from playground.evaluations.engine.commands import Plan, VariantPlan, create
from playground.gemini.prompts import prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings

user = User.objects.get(username=%r)
dataset = Dataset.objects.create(owner=user, name="Tickets", columns=["ticket"])
append_rows(dataset, [["a late parcel"], ["a lost parcel"]])
turns = [Message("user", prompt_content("Sort {{ticket}}"))]
connection = Connection.objects.get(owner=user)
variants = [VariantPlan(label, connection, Settings(variables={"ticket": ""}), turns) for label in ("Old", "New")]
plan = Plan("Triage", dataset, variants, {"ticket": 0}, [{"kind": "contains", "text": "yes"}], concurrency=1)
print(create(user, plan).get_absolute_url())
"""


def test_the_grid_fills_live_and_a_broken_row_opens_in_the_workbench(page, server, username, bench, upstream):
    made = server.manage("shell", "--command", MAKE % username)
    assert made.returncode == 0, made.stderr
    upstream.stream(PAUSE, chunk("yes", finish="STOP"))
    for answer in ("no way", "yes", "yes"):
        upstream.say(answer)
    page.goto(server.url + made.stdout.split()[-1])
    page.get_by_role("button", name="Resume").click()
    with page.expect_navigation():
        page.get_by_role("dialog").get_by_role("button", name="Resume").click()

    broken = page.locator("#row-1 .cell").last
    broken.focus()
    upstream.resume()
    expect(page.get_by_text("4 of 4 cells")).to_be_visible()
    expect(page.get_by_role("link", name="1 broken")).to_be_visible()
    expect(broken).to_be_focused()

    page.keyboard.press("Enter")
    page.get_by_role("button", name="Mark as passed").click()
    expect(page.get_by_role("button", name="Undo the override")).to_be_focused()
    expect(page.locator("#variant-1")).to_contain_text("0 broken")
    page.get_by_role("button", name="Open in the workbench").click()
    expect(page).to_have_url(re.compile("/c/"))
    expect(page.locator("article")).to_contain_text("no way")
    expect(page.get_by_role("main")).to_contain_text("a late parcel")
