from playwright.sync_api import expect

from tests.support.comparing import ByModel
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench_page import assert_same_as_a_fresh_load, button


def test_three_lanes_over_two_turns_with_a_failure_a_diff_and_a_winner(page, bench, upstream):
    asked = ByModel(
        upstream,
        one=[[chunk("The parcel "), PAUSE, chunk("is late.", finish="STOP")], "Say sorry.", "Offer a refund."],
        two=["The parcel is lost.", "Offer a voucher.", "Done."],
        three=[404, [chunk("Let me see"), PAUSE]],
    )

    def lane(letter, turn):
        return page.get_by_label(f"Lane {letter}, turn {turn}")

    def run(prompt):
        page.get_by_label("Prompt", exact=True).fill(prompt)
        button(page, "Run").click()

    page.goto(f"/?connection={bench.form['connection']}")
    button(page, "Compare").click()
    button(page, "Add lane").click()
    for letter, model in (("A", "one"), ("B", "two"), ("C", "three")):
        button(page, f"Settings of lane {letter}").click()
        expect(page.get_by_role("heading", name=f"Settings of lane {letter}")).to_be_visible()
        page.get_by_label("Model", exact=True).fill(model)
        page.get_by_label("System instruction").fill(f"You are {model}")

    run("Where is it?")
    expect(lane("C", 1).locator("article")).to_have_attribute("data-status", "failed")
    expect(lane("B", 1)).to_contain_text("The parcel is lost.")
    page.reload()
    expect(lane("A", 1)).to_contain_text("The parcel")
    upstream.resume()
    expect(lane("A", 1).locator("article")).to_have_attribute("data-status", "complete")
    button(page, "Show differences").click()
    expect(page.locator(".word-diff :is(del, ins)")).to_have_text(["late", "lost"])
    expect(page.locator(".word-diff")).to_be_visible()
    page.keyboard.press("Escape")

    run("What now?")
    expect(lane("C", 2)).to_contain_text("Let me see")
    lane("A", 2).get_by_role("button", name="Regenerate").click()
    expect(lane("A", 2)).to_contain_text("Offer a refund.")
    button(page, "Stop lane C").click()
    expect(lane("C", 2).locator("article")).to_have_attribute("data-status", "stopped")
    assert asked.history("one") == ["Where is it?", "The parcel is late.", "What now?"]
    assert_same_as_a_fresh_load(page)

    page.get_by_label("Prompt", exact=True).fill("Write it")
    lane("B", 2).get_by_role("button", name="Continue with this one").click()
    expect(button(page, "Compare")).to_be_visible()
    expect(page.get_by_label("System instruction")).to_have_value("You are two")
    expect(page.locator(".pager")).to_contain_text("2 / 3")
    button(page, "Run").click()
    expect(page.locator("article").last).to_contain_text("Done.")
    assert asked.history("two") == ["Where is it?", "The parcel is lost.", "What now?", "Offer a voucher.", "Write it"]

    page.set_viewport_size({"width": 1100, "height": 800})
    assert page.locator("#title-bar h1").evaluate("title => title.scrollWidth <= title.clientWidth")
