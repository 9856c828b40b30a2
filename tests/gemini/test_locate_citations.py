import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.gemini.offsets import CitedText, utf8


@pytest.mark.parametrize(
    ("text", "end_byte", "quote", "end"),
    [
        ("東京です。Next.", 15, "", 5),
        ("東京です。Next.", 14, "", 5),
        ("東京です。Next.", 16, "東京です。", 5),
        ("東京です。Next.", 5, "東京です。", 5),
        ("東京です。Next.", 15, "not there", 5),
        ("東京です。Next.", 999, "", 10),
        ("a\ud83db😀c", 9, "", 4),
        ("Yes. No. Yes. No.", 12, "Yes.", 13),
        ("x" * 5000 + "Here." + "x" * 5000, 1, "Here.", 5005),
        ("x" * 512, 512, "", 512),
    ],
    ids=range(10),
)
def test_a_citation_ends_where_its_words_do(text, end_byte, quote, end):
    assert CitedText([(0, text)]).locate(end_byte, quote) == (0, end)


def test_a_citation_at_a_boundary_stays_with_the_block_that_it_cites():
    text = CitedText([(1, "é."), (2, ""), (4, "Two.")])
    assert [text.locate(end) for end in (0, 3, 4, 99)] == [(1, 0), (1, 2), (4, 1), (4, 4)]


def test_without_text_there_is_no_place():
    assert CitedText([(0, "")]).locate(3, "abc") is None


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(min_size=1), st.text(), st.integers(1, 300))
def test_an_exact_offset_is_exact_in_any_text(before, after, times):
    before *= times
    assert CitedText([(0, before + after)]).locate(len(utf8(before))) == (0, len(before))


def test_thousands_of_offsets_counted_in_characters_are_all_put_right():
    sentences = [f"这是第{number:05}句话。" for number in range(10_000)]
    text, ends = CitedText([(0, "".join(sentences))]), range(11, 110_001, 11)
    assert [text.locate(end, quote)[1] for end, quote in zip(ends, sentences, strict=True)] == list(ends)
