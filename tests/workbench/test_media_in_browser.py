import hashlib
import io

import pytest
from PIL import Image

from tests.support import files

expect = pytest.importorskip("playwright.sync_api").expect

from tests.support.workbench_page import ask, assert_same_as_a_fresh_load, button, open_group  # noqa: E402

PLAY_THE_END = """async (player) => {
  const event = (name) => new Promise((resolve, reject) => {
    player.addEventListener(name, resolve);
    player.addEventListener("error", reject);
  });
  if (!player.readyState) await event("loadedmetadata");
  player.muted = true;
  player.currentTime = player.duration - 0.2;
  await event("seeked");
  const from = player.currentTime;
  await Promise.all([player.play(), event("ended")]);
  return [from + 0.2, player.duration];
}"""


@pytest.fixture
def workbench(page):
    page.goto("/")
    page.get_by_role("link", name="Try the sandbox").click()
    expect(page.get_by_label("Connection")).to_contain_text("Sandbox")
    return page


def choose_model(page, model):
    page.get_by_label("Model", exact=True).fill(model)
    page.keyboard.press("Tab")


def download(reply):
    with reply.page.expect_download() as started:
        reply.get_by_role("link", name="Download").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


@pytest.mark.parametrize("protocol", ["GenerateContent", "Interactions"])
def test_an_image_is_made_and_then_edited(workbench, protocol):
    page = workbench
    page.get_by_role("radio", name=protocol).check()
    choose_model(page, "gemini-3.1-flash-image")
    open_group(page, "Image and speech")
    page.get_by_label("Aspect ratio").select_option("16:9")

    first = ask(page, "Draw a valley")
    name, original = download(first)
    width, height = Image.open(io.BytesIO(original)).size
    assert name.endswith(".png")
    assert width / height == pytest.approx(16 / 9, abs=0.02)
    expect(first.get_by_alt_text("Generated image")).to_have_js_property("naturalWidth", width)

    def source_of(reply):
        return Image.open(io.BytesIO(download(reply)[1])).text["Source"]

    assert hashlib.sha256(original).hexdigest() in source_of(ask(page, "Add a balloon"))
    button(page, "Edit image").first.click()
    expect(page.locator("attachment-tray .attachment-name")).to_have_text([name])
    expect(page.get_by_label("Prompt")).to_be_focused()
    assert hashlib.sha256(original).hexdigest() in source_of(ask(page, "Go back to this one"))
    assert_same_as_a_fresh_load(page)


def test_speech_and_video_play_and_seek_for_as_long_as_they_are(workbench):
    page = workbench

    def assert_plays(reply, bytes_per_second):
        seconds = (len(download(reply)[1]) - 44) / bytes_per_second
        assert seconds > 0.3
        assert reply.locator("audio").evaluate(PLAY_THE_END) == pytest.approx([seconds] * 2, abs=0.01)

    assert_plays(ask(page, "Speak [sandbox: media=alaw]"), 8000 * 2)
    assert ask(page, "Film [sandbox: media=video]").locator("video").evaluate(PLAY_THE_END) == pytest.approx(
        [2, 2], abs=0.1
    )
    page.get_by_role("radio", name="Interactions").check()
    assert_plays(ask(page, "Speak [sandbox: media=mulaw hz=16000 channels=2]"), 16000 * 2 * 2)

    page.goto("/")
    choose_model(page, "gemini-3.8-flash-tts")
    open_group(page, "Image and speech")
    page.get_by_label("Audio", exact=True).check()
    page.get_by_label("Voice", exact=True).fill("kore")
    assert_plays(ask(page, "Say this in a cheerful voice"), 24000 * 2)


def test_options_are_set_in_a_dialog_and_a_sent_turn_keeps_its_own(workbench):
    page, film = workbench, {"name": "film.mp4", "mimeType": "", "buffer": files.iso_media(b"isom")}
    page.get_by_label("Attach files").set_input_files(film)
    button(page, "Options for film.mp4").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Interactions API has no place for")
    dialog.get_by_label("Resolution").select_option("Low")
    dialog.get_by_label("Start").fill("1:30")
    dialog.get_by_label("End").fill("10")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("The end has to come after the start.")
    expect(dialog.get_by_label("End")).to_be_focused()
    dialog.get_by_label("End").fill("2m")
    page.keyboard.press("Enter")
    expect(button(page, "Options for film.mp4")).to_be_focused()
    expect(page.locator("attachment-tray .attachment-options")).to_have_text("Low resolution · 1:30 to 2:00")
    expect(ask(page, "What happens?")).to_contain_text("90")
    expect(page.locator("#turns .attachment-options")).to_have_text("Low resolution · 1:30 to 2:00")
