import pytest

from playground.compare.json_diff import Change, fields_of, json_diff
from playground.compare.word_diff import word_diff
from playground.core import limits
from tests.support.shared_conversation import add_reply, shared  # noqa: F401
from tests.support.upstream import chunk
from tests.support.workbench import text_of


@pytest.mark.parametrize(
    ("before", "after", "html"),
    [
        ("The cat sat.", "The dog sat.", "The <del>cat </del><ins>dog </ins>sat."),
        ("订单已经发货", "订单尚未发货", "订单<del>已经</del><ins>尚未</ins>发货"),
        ("用Python写", "用Rust写", "用<del>Python</del><ins>Rust</ins>写"),
        ("a b", "a\nb", "a\nb"),
        ("It is", "It is late", "It is <ins>late</ins>"),
        ("a b c d", "a x y z w d", "a <del>b c </del><ins>x y z w </ins>d"),
        ("", "<b>", "<ins>&lt;b&gt;</ins>"),
        ("", "", ""),
    ],
)
def test_words_are_compared_and_chinese_by_character(before, after, html):
    assert word_diff(before, after).html == html


def test_a_long_and_repetitive_answer_is_compared_whole():
    half = "好的" * 16_500
    diff = word_diff(half + half, half + "不" + half)
    assert [piece.text for piece in diff.pieces if piece.kind != "same"] == ["不"]
    assert not diff.is_cut


def test_words_past_the_limit_are_said_to_be_left_out(monkeypatch):
    monkeypatch.setattr(limits, "DIFF_WORDS", 2)
    diff = word_diff("a b c", "a b d")
    assert (diff.is_cut, diff.has_changes) == (True, False)


def test_json_is_compared_by_path_whatever_its_order_and_layout():
    before = fields_of('{"n": 1.0, "ok": 1, "tags": ["a"], "a.b": {}, "gone": null}')
    after = fields_of('{"tags":["a","中"],"a.b":[],"ok":true,"n":1}')
    assert json_diff(before, after) == [
        Change("$.ok", "1", "true"),
        Change('$["a.b"]', "{}", "[]"),
        Change("$.gone", "null", None),
        Change("$.tags[1]", None, '"中"'),
    ]
    assert [fields_of(text) for text in ("7", "{broken", "[" * 5000)] == [None] * 3


def test_any_two_answers_are_shown_with_their_figures(shared):  # noqa: F811
    texts = {"A": '{"priority": 2}', "B": "Prose \ud800", "C": '{"priority": "high"}'}
    ids = {
        letter: add_reply(shared.prompt, chunk(text, finish="STOP"), total_ms=1100, cost="0.0021").pk
        for letter, text in texts.items()
    }

    def shown(**choice):
        return shared.as_viewer.get("/compare/differences/", ids | choice).text

    assert "<ins>Prose" in shown()
    assert '$.priority2"high"' in text_of(shown(after="C"))
    assert "of the words are the same" in shown(after="C", as_words="on")
    assert (shown().count("1.1 s"), shown().count("$0.0021")) == (3, 3)
