from playwright.sync_api import expect

from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button


def test_editing_regenerating_and_switching_branches(page, bench, upstream):
    for text in ("Uno", "Dos", "Eins", "Un"):
        upstream.say(text)
    page.goto(f"{bench.server.url}/?connection={bench.form['connection']}")
    turns, editor = page.locator(".turn"), page.get_by_label("Edited text")
    temperature = page.locator("#id_temperature")
    ask(page, "One")
    ask(page, "Two")

    temperature.fill("0.3")
    button(turns.nth(1), "Regenerate").click()
    expect(turns).to_contain_text(["One", "Eins"])
    expect(page.locator(".contrast")).to_contain_text("Temperature 0.3")
    button(page, "Previous version").click()
    expect(turns).to_contain_text(["One", "Uno", "Two", "Dos"])
    button(page, "Use these settings").click()
    expect(temperature).to_have_value("")

    button(turns.nth(1), "Edit").click()
    editor.fill("")
    button(page, "Save").click()
    expect(page.locator(".turn-editor")).to_contain_text("Type the reply")
    editor.fill("By my hand")
    page.evaluate("""async () => {
        const { value } = document.querySelector("#position [name=tip]");
        await htmx.ajax("GET", `/turns/${value}/branch/`, "#turns");
    }""")
    expect(editor).to_be_focused()
    page.reload()
    button(turns.nth(1), "Edit").click()
    expect(editor).to_have_value("By my hand")
    editor.press("Control+Enter")
    expect(turns).to_contain_text(["One", "edited by hand", "Two", "carried over"])

    page.locator("#id_prompt").fill("Not sent yet")
    button(turns.nth(2), "Edit").click()
    editor.fill("Two, in French")
    page.locator(".turn-editor [type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"}
    )
    button(page, "Save and run").click()
    expect(turns).to_contain_text(["One", "By my hand", "a.txt", "Complete"])
    expect(editor).to_have_count(0)
    sent = [content["parts"][-1]["text"] for content in upstream.last_body["contents"]]
    assert sent == ["One", "By my hand", "Two, in French"]
    expect(page.locator("#id_prompt")).to_have_value("Not sent yet")
    expect(page.locator("#composer .attachment-chip")).to_have_count(0)
    expect(page.locator("article").last).to_have_attribute("data-status", "complete")
    assert_same_as_a_fresh_load(page)

    button(page, "3 / 3").click()
    expect(page.get_by_role("treeitem").last).to_be_focused()
    for key in ("Home", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(turns).to_have_count(2)
    expect(turns.last).to_contain_text("Eins")
