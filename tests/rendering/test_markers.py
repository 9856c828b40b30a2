import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.rendering import marked_markdown, render_markdown, render_marked

# ‸ is where the cited words end, and ① is the marker.
PLACES = [
    ("One.‸ Two.", "<p>One.① Two.</p>"),
    ("One. ‸Two.", "<p>One.① Two.</p>"),
    ("One.\n\n‸Two.", "<p>One.①</p>"),
    ("One.\r\n\r\nTwo.‸\r\nThree.", "Two.①<br>"),
    ("北京今天晴。‸明天有雨。", "晴。①明天"),
    ("**北京今天晴。‸**明天有雨。", "晴。</strong>①明天"),
    ("北京今天晴。‸**明天**有雨。", "晴。①<strong>明天"),
    ("It is **bold.‸** Next", "<strong>bold.</strong>① Next"),
    ("It is **bold.*‸* Next", "<strong>bold.</strong>① Next"),
    ("It is **bold.**‸ Next", "<strong>bold.</strong>① Next"),
    ("It is **‸bold**", "It is① <strong>"),
    ("**one‸ two**", "<strong>one① two</strong>"),
    ("~~gone‸~~ here", "</del>① here"),
    ("# Title‸\n\nText", "Title①</h1>"),
    ("# Title #‸\n\nText", "Title①</h1>"),
    ("Written in C#‸", "C#①</p>"),
    ("Title\n==‸=\n\nText", "Title①</h1>"),
    ("Text\n\n#‸# Title", "Text①</p>"),
    ("- one‸\n- two", "<li>one①</li>"),
    ("1. one\n2‸. two", "<li>one①</li>"),
    ("- [ ] one\n- [x‸] two", "one①</li>"),
    ("> one\n> ‸two", "one①<br>"),
    ("| a | b |\n|---|---|\n| c‸ | d |", "<td>c①</td>"),
    ("| a | b |\n|---|---|\n| c | d |‸\n| e | f |", "<td>d①</td>"),
    ("| a | b |\n|-‸--|---|\n| c | d |", "<th>b①</th>"),
    ("| a |\n|---|\n| c<b‸r>d |", "c①<br>d"),
    ("Use `a‸ b` now", "<code>a b</code>① now"),
    ("```python\nx =‸ 1\n```\nAfter", "</pre></div>①<p>After"),
    ("- item\n  ```\n  x‸\n  ```\n- next", "</pre></div>①</li>"),
    ("    inden‸ted\n\nAfter", "</pre></div>①<p>After"),
    ("See [the‸ page](https://a.example/x) now", "the page</a>① now"),
    ("See [page](https://a.exa‸mple/x_(y)) now", "page</a>① now"),
    ("See https://a.exa‸mple/x now", "https://a.example/x</a>① now"),
    ("见 https://a.example/x。‸下一句", "</a>。①下一句"),
    ("So $a^‸2$ holds", "</math>① holds"),
    ("$$\n\\fr‸ac{a}{b}\n$$\n\nAfter", "</math>①</p>"),
    ("From $5‸ to $6", "$5① to"),
    ("A &am‸p; B &lt; C", "A &amp;① B"),
    ("A < B & C‸ > D", "C① &gt;"),
    ("An \\‸* star", "An *① star"),
    ("cafe‸\u0301 👩‸\u200d💻!", "cafe\u0301① 👩\u200d💻①!"),
    ("A \ud83d\ude00 b‸ c", "b① c"),
    ("_a‸_b_ and then‸ more", "then① more"),
    ("‸Start", "<p>①Start"),
]


def ends_in(marked):
    pieces = marked.split("‸")
    return "".join(pieces), {len("".join(pieces[:count])): [1] for count in range(1, len(pieces))}


@pytest.mark.parametrize(("marked", "expected"), PLACES, ids=ascii)
def test_a_marker_follows_the_cited_words(marked, expected):
    text, ends = ends_in(marked)
    html = render_marked(text, ends, lambda number: "①")
    assert expected in html
    assert html.replace("①", "") == render_markdown(text)


def test_markers_at_one_place_are_in_order_and_each_there_once():
    html = render_marked("**One.** Two.", {6: [3, 1], 8: [1, 2], 999: [4]}, lambda number: f"({number})")
    assert html == "<p><strong>One.</strong>(1)(2)(3) Two.(4)</p>"


def test_a_text_cannot_forge_a_marker():
    text = '⸤\ufdd60\ufdd6⸥ ⸤\ufdd67\ufdd6⸥ <a class="citation" href="https://a.example">2</a> end. More'
    html = render_marked(text, {len(text) - 5: [1]}, lambda number: f"<cite>{number}</cite>")
    assert html.count("<cite>") == 1
    assert "end.<cite>1</cite>" in html
    assert "<a class" not in html


FRAGMENTS = [
    *(
        "word",
        "天气。",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "**",
        "*",
        "_",
        "~~",
        "`",
        "\n```py\n",
        "\n```\n",
        "$",
        "$x^2$",
        "$$",
    ),
    *("\n- ", "\n1. ", "\n# ", "\n> ", "|", "\n| a | b |\n|---|---|\n", "[", "]", "](https://a.example)", "[^1]"),
    *("https://a.example/x", "&amp;", "&", "<", ">", "<br>", "\\", '"', "\xa0", "\n[r]: https://a.example\n", "[r]"),
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.lists(st.integers(0, 150), max_size=6))
def test_markers_anywhere_all_show_and_change_nothing_else(text, offsets):
    ends = {end: [number] for number, end in enumerate(sorted(set(offsets)))}
    html = render_marked(text, ends, lambda number: f"⟦{number}⟧")
    assert re.sub(r"⟦\d⟧", "", html) == render_markdown(text)
    assert sorted(re.findall(r"⟦(\d)⟧", html)) == [str(number) for number in range(len(ends))]
    assert not re.search(r"<[^>]*⟦|&\w*⟦", html)
    assert not any("⟦" in element[0] for element in re.finditer(r"<(a|code|math)\b.*?</\1>", html, re.DOTALL))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("**晴。‸**明天", "**晴。** [1]明天"),
        ("[a‸](https://a.example) `b‸ c`", "[a](https://a.example) [1] `b c` [1]"),
        ("Yes‸(really)", "Yes [1] (really)"),
        ("| a |\n|---|\n| b |‸", "| a |\n|---|\n| b [1] |"),
        ("- a\n  ```\n  x‸\n  ```\n- b", "- a\n  ```\n  x\n  ```\n  [1]\n  \n- b"),
    ],
)
def test_markdown_gets_its_numbers_outside_any_syntax(marked, expected):
    assert marked_markdown(*ends_in(marked)) == expected
