from playwright.sync_api import expect

from tests.support.files import image
from tests.support.workbench_page import ask, button

PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def cell(page, row, column):
    return page.locator("tbody tr").nth(row).locator("td").nth(column)


def stored(page):
    expect(page.locator(".save-state")).to_have_text("Saved")
    return [row["cells"] for row in page.request.get(f"{page.url}sheet/").json()["sheet"]["rows"]]


def test_a_dataset_is_started_from_a_turn_then_edited_in_two_tabs(page):
    page.goto("/connections/sandbox/")
    ask(page, "Hello")
    button(page, "Add to a dataset").last.click()
    page.get_by_role("dialog").get_by_label("Name").fill("Greetings")
    page.get_by_label("expected", exact=True).fill("Hi")
    button(page, "Add the row").click()
    page.get_by_role("link", name="Greetings").click()
    expect(page.get_by_label("Row 1, input")).to_be_focused()

    # Nothing waits for the new rows: what is typed ahead has to find its cells.
    for key in ["Tab", "Tab", *"007", "Tab", "a", "Shift+Enter", "b", "Enter", "x", "Tab", "y", "Escape"]:
        page.keyboard.press(key)
        if key == "y":
            expect(cell(page, 2, 1)).to_have_text("y")
    assert stored(page) == [["Hello", "Hi"], ["007", "a\nb"], ["x", ""]]

    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    input_method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    input_method.send("Input.insertText", {"text": "你"})
    assert stored(page)[2:] == [["x", "你"]]

    cell(page, 2, 0).click()
    page.locator(".cell-editor").evaluate(PASTE, '"1\n2"\t\0\r\n3\t\r\n')
    button(page, "Replace").click()
    cell(page, 3, 1).click()
    files = [{"name": name, "mimeType": "image/png", "buffer": image()} for name in ("a.png", "b.png")]
    page.locator("[type=file]").set_input_files(files)
    expect(page.locator("td img")).to_have_count(2)
    assert stored(page)[2] == ["1\n2", "\0"]

    page.route("**/cells/", lambda route: route.abort())
    cell(page, 0, 0).click()
    page.keyboard.type("mine")
    expect(page.locator(".save-state")).to_contain_text("trying again")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_label("Row 1, input")).to_be_focused()
    other.keyboard.type("theirs")
    assert stored(other)[0][0] == "theirs"
    page.unroute("**/cells/")
    expect(page.get_by_label("Saved now")).to_have_value("theirs", timeout=15_000)
    button(page, "Keep mine").click()
    assert stored(page)[0][0] == "mine"

    button(page, "Delete rows").click()
    button(page, "Delete").click()
    expect(cell(page, 0, 0)).to_have_text("007")
