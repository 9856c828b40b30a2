import pytest

from playground.rendering import code, displayable, render_code
from tests.rendering.samples import visible_text

SOURCE = '\n\tif (a < 1 && b) { return "x" } // note  \n'


@pytest.mark.parametrize("language", ["js", "Python", "c++", "yml", "html", "php", "sh", "console", "diff", "unknown"])
def test_highlighting_keeps_every_character(language):
    assert visible_text(render_code(SOURCE, language)) == language + SOURCE


def test_the_language_is_text():
    assert "<span>&lt;script&gt;</span>" in render_code("x", "<script>")


@pytest.mark.parametrize("source", ["if x: pass\n" * 5_000, "if x: " * 500], ids=["many lines", "one long line"])
def test_huge_code_stays_plain(source):
    assert f"<code>{source}</code>" in render_code(source, "python")


def test_code_that_takes_too_long_stays_plain(monkeypatch):
    source = "if x: pass\n" * 50
    assert "<b>if</b>" in render_code(source, "python")
    monkeypatch.setattr(code, "MAX_HIGHLIGHT_SECONDS", -1)
    assert f"<code>{source}</code>" in render_code(source, "python")


def test_displayable_joins_pairs_and_replaces_what_cannot_be_encoded():
    assert displayable("\ud83d\ude00 \ude00\ud83d a\0b") == "😀 \ufffd\ufffd a\ufffdb"
