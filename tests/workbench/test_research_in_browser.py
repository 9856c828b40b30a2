from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.workbench import Workbench, eventually
from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, open_group, start


def choose_interactions(page):
    page.goto("/connections/sandbox/")
    page.get_by_role("radio", name="Interactions").check()
    open_group(page, "Storage and agents")


def test_deep_research_from_plan_to_report_across_a_kill(browser, own_server):
    own_server.create_user("ada", admin=True)
    with watched_page(browser, own_server, "ada") as page:
        choose_interactions(page)
        page.get_by_label("Agent", exact=True).fill("deep-research-preview-04-2026")
        page.get_by_label("Plan with me first").check()
        page.get_by_label("Show thought summaries").check()
        expect(ask(page, "How are heat pumps sold in Europe?")).to_contain_text("This is a plan.")
        expect(ask(page, "Add Norway").locator("[data-answer]")).to_contain_text("Norway")

        button(page, "Approve the plan").click()
        report = page.locator("article").nth(2)
        expect(report.locator("[data-thought]").first).to_be_attached()
        expect(page.locator("#conversation-list")).to_contain_text("running")
        own_server.kill()
        own_server.start()

        expect(report).to_have_attribute("data-status", "complete", timeout=60_000)
        expect(report).not_to_contain_text("This is a plan.")
        expect(button(page, "Edit image")).to_have_count(0)
        expect(report.locator("[data-answer] h1")).to_have_count(1)
        expect(page.locator("#conversation-list .badge")).to_have_count(0)
        assert own_server.sql("SELECT count(DISTINCT upstream_ids), count(*) FROM runs_run") == [(3, 3)]
        with page.expect_download() as download:
            report.get_by_role("link", name="Download as Markdown").click()
        assert "https://example." in download.value.path().read_text()
        assert_same_as_a_fresh_load(page)


def test_the_user_is_told_on_another_page_when_a_background_run_ends(page):
    choose_interactions(page)
    page.get_by_label("Run in the background").check()
    start(page, "A slow one [sandbox: delay=4]")
    page.get_by_role("link", name="Connections").click()
    listed = page.locator("#conversation-list a")
    expect(listed).to_contain_text("running")
    expect(page.locator("#toasts")).to_contain_text("A background run has ended: A slow one")
    expect(listed).to_contain_text("done")
    page.locator("#toasts a").click()
    expect(page.locator("article")).to_have_attribute("data-status", "complete")
    expect(listed).not_to_contain_text("done")


def test_the_list_catches_up_with_mock_rounds_that_ended_while_the_socket_was_down(page, server, username):
    bench = Workbench(server, username).choose("Sandbox")
    functions = {"functions": '[{"name": "lookup_order"}]', "mock_results": '{"lookup_order": 1}', "mock_rounds": "1"}
    bench.start("lookup_order [sandbox: loop delay=2]", protocol="interactions", background="on", **functions)
    is_up = []
    page.route_web_socket("**/socket/", lambda socket: socket.connect_to_server() if is_up else socket.close())
    page.goto("/connections/")
    expect(page.locator("#conversation-list a")).to_contain_text("running")
    of_user = "SELECT status, is_unseen FROM runs_run JOIN accounts_user ON user_id = id WHERE username = ?"
    eventually(lambda: sorted(server.sql(of_user, username)) == [("needs-action", 0), ("needs-action", 1)])
    is_up.append(True)
    expect(page.locator("#toasts")).to_contain_text("A background run has ended")
