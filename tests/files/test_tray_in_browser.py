import pytest

from playground.core import limits
from tests.support import files

expect = pytest.importorskip("playwright.sync_api").expect

UPLOADS = "**/files/upload/"
TRANSFER = """([names, text]) => {
  const transfer = new DataTransfer();
  for (const name of names) transfer.items.add(new File([name], name));
  if (text) transfer.setData("text/plain", text);
  return transfer;
}"""
ADD_FILE_OF_SIZE = "(tray, value) => tray.addFiles([Object.defineProperty(new File([], 'big'), 'size', {value})])"
PASTE = """(field, clipboardData) =>
  field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))"""


@pytest.fixture
def tray(page):
    page.goto("/")
    return page.locator("attachment-tray")


def pick(page, *names, data=b"text"):
    page.get_by_label("Attach files").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name in names]
    )


def names(tray):
    return tray.locator(".attachment-name")


def settled(tray):
    return tray.evaluate("tray => tray.settled()")


def ids(tray):
    return tray.evaluate("tray => tray.ids")


def hold_uploads(page, count, *names):
    held = []
    page.route(UPLOADS, lambda route: held.append(route))
    pick(page, *names)
    while len(held) < count:
        page.wait_for_timeout(10)
    return held


def test_a_picked_photo_gets_an_upright_thumbnail_and_is_part_of_the_form(page, tray):
    pick(page, '"<b>.jpg', data=files.sideways_photo())
    expect(tray.locator("img")).to_have_js_property("naturalWidth", 160)
    expect(names(tray)).to_have_text(['"<b>.jpg'])
    [id] = tray.evaluate("tray => new FormData(tray.closest('form')).getAll('attachments')")
    assert ids(tray) == [id]
    page.goto(f"/files/{id}/")
    expect(page.locator("img")).to_have_js_property("naturalHeight", 800)


def test_files_keep_the_order_in_which_they_were_chosen_and_an_upload_can_be_cancelled(page, tray):
    held = hold_uploads(page, 3, "a.txt", "b.txt", "c.txt")
    expect(tray.get_by_role("progressbar")).to_have_count(3)
    tray.get_by_role("button", name="Remove b.txt").click()
    for route in reversed(held):
        route.continue_()
    assert settled(tray)
    expect(names(tray)).to_have_text(["a.txt", "c.txt"])
    assert len(ids(tray)) == 2


def test_a_refused_file_says_why_and_holds_the_prompt_back_until_it_is_removed(page, tray):
    pick(page, "cut.png", data=files.image()[:50])
    assert not settled(tray)
    expect(tray.get_by_role("alert")).to_contain_text("damaged")
    tray.get_by_role("button", name="Remove cut.png").click()
    assert settled(tray)
    expect(page.get_by_label("Attach files")).to_be_focused()


def test_an_oversized_file_is_refused_before_any_byte_is_sent(page, tray):
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    tray.evaluate(ADD_FILE_OF_SIZE, limits.FILE_BYTES + 1)
    assert not settled(tray)
    expect(tray.get_by_role("alert")).to_contain_text("at most 2000 MB")
    assert not [url for url in sent if "/files/" in url]


def test_an_upload_that_lost_the_network_can_be_sent_again(page, tray):
    page.route(UPLOADS, lambda route: route.abort(), times=1)
    pick(page, "a.txt")
    expect(tray.get_by_role("alert")).to_contain_text("could not be reached")
    tray.get_by_role("button", name="Upload again").click()
    assert settled(tray)
    assert len(ids(tray)) == 1


def test_an_upload_after_the_sign_in_expired_says_so(page, tray):
    page.context.clear_cookies(name="sessionid")
    pick(page, "a.txt")
    expect(tray.get_by_role("alert")).to_contain_text("signed out")


def test_pasted_files_are_attached_and_pasted_cells_stay_text(page, tray):
    def is_left_to_the_browser(name, text):
        return page.get_by_label("Prompt", exact=True).evaluate(PASTE, page.evaluate_handle(TRANSFER, [[name], text]))

    assert is_left_to_the_browser("image.png", "1\t2")
    assert not is_left_to_the_browser("screenshot.txt", "")
    assert not is_left_to_the_browser("my notes.txt", "file:///home/me/my%20notes.txt")
    expect(names(tray)).to_have_text(["screenshot.txt", "my notes.txt"])


def test_files_can_be_dropped_anywhere(page, tray):
    event = {"dataTransfer": page.evaluate_handle(TRANSFER, [["a.txt", "b.txt"], ""])}
    page.dispatch_event("nav", "dragenter", event)
    expect(page.get_by_text("Drop files to attach them")).to_be_visible()
    page.dispatch_event("nav", "drop", event)
    expect(page.get_by_text("Drop files to attach them")).to_be_hidden()
    expect(names(tray)).to_have_text(["a.txt", "b.txt"])


def test_attachments_are_reordered_by_keyboard_and_by_drag(page, tray):
    pick(page, "a.txt", "b.txt", "c.txt")
    settled(tray)
    a, b, c = ids(tray)
    tray.evaluate("tray => tray.addEventListener('change', () => { window.announced = tray.ids; })")
    tray.get_by_role("button", name="Move a.txt", exact=True).focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert page.evaluate("announced") == [b, c, a]
    names(tray).last.drag_to(names(tray).first)
    assert page.evaluate("announced") == [a, b, c]


def test_a_url_is_attached_in_a_dialog_that_keeps_what_was_typed(page, tray):
    page.get_by_role("button", name="Attach a URL").click()
    page.keyboard.type("https://example.com/report")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Choose its type")
    page.get_by_label("File type").select_option("application/pdf")
    page.get_by_role("button", name="Attach", exact=True).click()
    expect(names(tray)).to_have_text(["report"])
    expect(page.get_by_role("button", name="Attach a URL")).to_be_focused()


def test_a_draft_is_discarded_and_restored_by_id(page, tray):
    pick(page, "a.txt", "b.txt")
    settled(tray)
    a, b = ids(tray)
    tray.evaluate("(tray, ids) => tray.discard(ids)", [a])
    assert ids(tray) == [b]
    tray.evaluate("(tray, ids) => tray.restore(ids)", [b, "gone", a])
    expect(names(tray)).to_have_text(["b.txt", "a.txt"])

    page.route("**/files/chips/", lambda route: route.abort())
    tray.evaluate("(tray, ids) => tray.restore(ids)", [a, b])
    assert ids(tray) == [a, b]
