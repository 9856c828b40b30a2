import re
from urllib.parse import unquote

import pytest

from playground.conversations.lanes import move_to
from playground.transfer.markdown.writing import Transcript, markdown_zip_of
from tests.support.archives import entries, one_of_everything
from tests.support.shared_conversation import add_prompt, add_reply, shared  # noqa: F401
from tests.support.upstream import chunk


@pytest.fixture(autouse=True)
def _media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def test_a_zip_has_each_lane_with_settings_calls_results_sources_and_files(owner, outsider):
    files = entries(b"".join(markdown_zip_of(owner, [one_of_everything(owner, outsider)])))

    text = files.pop("000001-天气-plans.md").decode()
    in_order = ["# Lane A", "Weather?", "Call of weather", "北京", "Mock result of weather", "Be brief."]
    in_order += ['"temperature": 0.0', "Sunny. [1]", "1. [Sky](<https://example.org/sky>)", "# Lane B", "Aside"]
    assert sorted(in_order, key=text.index) == in_order
    assert {unquote(path) for path in re.findall(r"<(files/.+?)>", text)} == files.keys()
    assert "suggestions" not in text
    assert "Overloaded" not in text


def test_it_has_only_the_readers_branch_and_survives_a_reply_cut_short_in_code(shared, owner):  # noqa: F811
    add_reply(add_prompt(shared.thread, shared.reply, owner, "Elsewhere"))
    cut = add_reply(add_prompt(shared.thread, shared.reply, owner, "```\n<b>"), chunk("```py\nx = 1"), status="stopped")
    move_to(shared.viewer, shared.conversation, cut.pk)

    text = b"".join(Transcript(shared.viewer, shared.conversation).pieces()).decode()

    assert "Elsewhere" not in text
    assert "````text\n```\n<b>\n````" in text
    assert "```py\nx = 1\n```\n\n*Stopped*" in text
    assert text.count("**Settings**") == 1
