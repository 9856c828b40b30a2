from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.support.workbench import Workbench
from tests.support.workbench_page import ask, button


def open_dialog(page):
    button(page, "More").click()
    button(page, "Save as prompt").click()
    return page.get_by_role("dialog")


def test_a_prompt_is_saved_before_any_run_and_then_as_later_versions(page, server, username):
    page.goto(server.url)
    page.get_by_role("link", name="Try the sandbox").click()
    page.get_by_label("Prompt", exact=True).fill("Sort this ticket")
    dialog = open_dialog(page)
    dialog.get_by_label("Name").fill("Triage")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Saved as Triage v1.")
    button(page, "Done").click()

    ask(page, "Sort this ticket")
    dialog = open_dialog(page)
    expect(dialog.get_by_label("Name")).to_be_hidden()
    target = dialog.get_by_label("Save as").input_value()
    button(page, "Save").click()
    expect(dialog).to_contain_text("Nothing has changed since Triage v1")

    bench = Workbench(server, username)
    with bench.http, ThreadPoolExecutor(4) as pool:
        saves = pool.map(
            lambda n: bench.post("/prompts/save/", prompt=f"Try {n}", **{"library-target": target}), range(4)
        )
        assert [response.status_code for response in saves] == [200] * 4
    page.goto(f"{server.url}/prompts/{target}/")
    expect(page.locator(".card-list p > a")).to_have_text([f"Version {number}" for number in range(5, 0, -1)])
    page.get_by_role("link", name="Version 1").click()
    button(page, "Open in the workbench").click()
    expect(page.get_by_label("Prompt", exact=True)).to_have_value("Sort this ticket")
