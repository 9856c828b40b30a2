import random
import re
import tomllib
from html.parser import HTMLParser
from pathlib import Path

import pytest

from playground.rendering import render_markdown
from playground.rendering.code import CODE_BLOCK_END, code_block_start
from tests.rendering.samples import MARKDOWN_PIECES, visible_text

CASES = tomllib.loads(Path(__file__).with_name("markdown_cases.toml").read_text(encoding="utf-8"))
LINK_ATTRIBUTES = ' target="_blank" rel="noopener noreferrer nofollow"'


@pytest.mark.parametrize("name", CASES)
def test_markdown_renders_as_its_case_says(name):
    html = re.sub(r"<CODE ([^>]*)>", lambda match: code_block_start(match[1]), CASES[name]["html"])
    html = re.sub(r'<a href="[^"]*"', lambda match: match[0] + LINK_ATTRIBUTES, html.replace("</CODE>", CODE_BLOCK_END))
    assert render_markdown(CASES[name]["text"]) == html


def test_aligned_equations_become_rows():
    html = render_markdown(r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$")
    assert html.count("<mtr>") == 2
    assert visible_text(html) == "a=bc=d"


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        '<div id="evil" class="evil" hx-get="/evil" data-evil style="evil">',
        '<button type="button" class="icon-button" data-copy-code>',
        "[a](JaVaScRiPt:evil) [b](java&#9;script:evil) [c](data:text/html,evil) [d](//evil.example) [e](#evil)",
        "[a]\n\n[a]: javascript:evil",
        '[a](x "\\" onclick=\\"evil") ![" onerror="evil](x)',
        '```"><img src=x onerror=evil> {#evil .evil}\nx\n```',
        "# Heading {#evil}\n\nNote[^evil]\n\n[^evil]: x",
        r"$\href{javascript:evil}{x}$ $\class{evil}{x}$ $\style{evil}{x}$",
        r"$\text{</math><img src=x onerror=evil>}$ $\text{&lt;script&gt;}$",
        r'$\color{" onclick="evil}{x}$ $\hspace{1em" id="evil}$',
    ],
)
def test_text_can_add_no_element_or_attribute_of_its_own(text):
    for tag, attributes in Elements(render_markdown(text)).found:
        assert tag not in {"script", "img", "a"}
        assert set(attributes) <= {"class", "type", "data-copy-code", "display", "width"}
        assert "evil" not in str(attributes)
        assert tag != "button" or text.startswith("```")


def test_no_word_is_dropped_from_view():
    pieces = [piece for piece in MARKDOWN_PIECES if "http" not in piece and "@" not in piece]
    for seed in range(1500):
        rng = random.Random(seed)
        words = [f"Q{letter}z" for letter in "abcdefghij"]
        text = "".join("".join(rng.choices(pieces, k=rng.randrange(5))) + word for word in words)
        shown = visible_text(render_markdown(text))
        assert [word for word in words if word not in shown] == [], text


@pytest.mark.parametrize(
    "text",
    [
        ">" * 20_000 + "end",
        "- " * 20_000 + "end",
        "*a " * 5_000 + "end" + " b*" * 5_000,
        "[" * 20_000 + "end",
        "$" + "{" * 1_000 + "x" + "}" * 1_000 + "$ end",
        "|a" * 300 + "\n" + "|-" * 300 + "\n" + "a\n" * 1_000 + "end",
        r"$\def\a{\a\a}\a$ end",
    ],
    ids=["quotations", "lists", "emphasis", "brackets", "braces", "padded table", "macro"],
)
def test_extreme_structure_stays_small_and_whole(text):
    html = render_markdown(text)
    assert "end" in html
    assert len(html) < 5 * len(text)
