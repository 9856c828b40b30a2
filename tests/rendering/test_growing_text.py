import json

import pytest

from playground.rendering import GrowingMarkdown, growing_markdown, render_markdown
from tests.rendering.samples import KINDS, SHAPES, jumble, shaped, stream_evenly, stream_unevenly, visible_text


@pytest.fixture
def parsed(monkeypatch):
    """Every text that is handed to the Markdown parser."""
    texts = []
    to_html = growing_markdown.to_html
    monkeypatch.setattr(growing_markdown, "to_html", lambda text, *rest: texts.append(text) or to_html(text, *rest))
    return texts


@pytest.mark.parametrize("kind", KINDS)
def test_any_chunking_ends_as_the_whole_render(kind):
    for seed in range(300):
        text = jumble(kind, seed)
        assert stream_unevenly(kind, text, seed)[-1][1] == KINDS[kind][1](text), seed


def test_json_is_exact_even_before_the_finish():
    growing_class, render, *_ = KINDS["json"]
    for seed in range(100):
        growing, text = growing_class(), jumble("json", seed) + "."
        for character in text:
            growing.append(character)
            growing.flush()
        assert growing.html() == render(text), seed


@pytest.mark.parametrize("shape", SHAPES)
def test_text_is_visible_at_the_next_flush(shape):
    growing, text = KINDS[SHAPES[shape][0]][0](), shaped(shape, 5_000)
    for end in range(37, len(text), 37):
        growing.append(text[end - 37 : end])
        growing.flush()
        if text[end - 3 : end].isalpha():
            assert text[end - 3 : end] in visible_text(growing.html())[-10:]


@pytest.mark.parametrize("shape", sorted(set(SHAPES) - {"code", "loose list"}))
def test_ordinary_text_needs_no_correction_at_the_finish(shape):
    patches, _ = stream_evenly(shape, 10_000)
    assert patches[-1][-1] == []


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_text_costs_ten_times_the_bytes_and_the_parsing(shape, parsed):
    def cost(size):
        parsed.clear()
        sent = len(json.dumps(stream_evenly(shape, size)[0], separators=(",", ":")))
        length = len(shaped(shape, size))
        return sent / length, sum(map(len, parsed)) / length

    (small_sent, small_parsed), (large_sent, large_parsed) = cost(8_000), cost(80_000)
    assert small_sent < 3
    assert large_sent <= 1.1 * small_sent
    assert large_parsed <= 1.2 * small_parsed


@pytest.mark.parametrize("kind", KINDS)
def test_a_surrogate_pair_split_over_two_flushes_is_one_character(kind):
    growing = KINDS[kind][0]()
    for chunk in ("a\ud83d", "\ude00"):
        growing.append(chunk)
        assert "\ufffd" not in str(growing.flush())
    assert "a😀" in growing.html()


@pytest.mark.parametrize("kind", KINDS)
def test_a_flush_with_nothing_new_sends_nothing(kind):
    growing = KINDS[kind][0]()
    assert growing.flush() == []
    growing.append("[1")
    assert growing.flush() != []
    assert growing.flush() == []


def test_code_is_highlighted_once_the_text_has_moved_on():
    growing = GrowingMarkdown()
    growing.append("```python\nif x: pass\n")
    growing.flush()
    assert "<b>" not in growing.html()
    growing.append("```\nThat is all")
    growing.flush()
    assert "<b>if</b>" in growing.html()


def test_the_finish_sends_only_the_block_that_a_late_definition_changes():
    growing = GrowingMarkdown()
    for chunk in ("Intro\n\nSee [this][1].\n\n", shaped("standard", 3_000), "[1]: https://example.com"):
        growing.append(chunk)
        growing.flush()
    linked = render_markdown("See [this](https://example.com).")
    assert growing.finish() == [[], [[], 1, 1, linked]]


@pytest.mark.parametrize("start", ["Text", "- item", "|a|\n|-|\n|b", "```\ncode", "$$\nx"])
@pytest.mark.parametrize("filler", ["\n", " ", "-", "\n>", "*", "["])
def test_a_model_stuck_on_one_character_is_not_parsed_ever_longer(start, filler, parsed):
    growing = GrowingMarkdown()
    for chunk in [start, *[filler * 500] * 40]:
        growing.append(chunk)
        growing.flush()
    assert max(map(len, parsed)) < 6_000
