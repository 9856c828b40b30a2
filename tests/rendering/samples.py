"""Seeded texts of any length, and ways to stream them."""

import json
import random
import re
from html import unescape

from playground.rendering import GrowingJson, GrowingMarkdown, render_json, render_markdown

SYLLABLES = ["ra", "to", "min", "el", "sa", "ver", "on", "li", "que", "dor", "an", "is"]
MARKDOWN_PIECES = [
    *["\n", "\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "word", "two words ", "Some plain words, and more. " * 6],
    *["# ", "- ", "\n- ", "\n  - ", "\n1. ", "\n   ", "\n> ", "- [x] ", "---", "===", "*", "**", "_", "~~", "~", "`"],
    *["\n```\n", "\n```py\n", "~~~", "x = 'a' # b", "|", "\n|a|b|\n|-|:-:|\n", "|1|2|\n", "<br>", "<b>", "<!--", "&"],
    *["&amp;", "&#13;", "&#0;", "\xa0", "[", "]", "](", ")", "![", "[a]", "\n[a]: http://a.example\n", "[^1]", '"'],
    *["http://b.example/", "a@b.example", "$", "$$", "$x^2$", "\\frac{a}{b}", "\\(", "\\)", "\\[", "\\]", "\\", ">"],
    *["天气。", "😀", "\ud83d", "\ude00", "\0", "\x0c", "\u2028", "\ufeff", "\ufdd0", "\ufdd40\ufdd5"],
]
JSON_PIECES = [
    *'{{[[]},:""\\ \n\r<&😀\0\xa0',
    *['"key": ', '"text"', "1.50", "true", "\\u4e2d", "\\ud83d", "\\ude00", "\\u00", '\\"', "\\\\", "\ud83d", "\ude00"],
]
KINDS = {
    "markdown": (GrowingMarkdown, render_markdown, MARKDOWN_PIECES, ""),
    "json": (GrowingJson, render_json, JSON_PIECES, "[["),
}


def jumble(kind, seed):
    rng = random.Random(seed)
    *_, pieces, start = KINDS[kind]
    return start + "".join(rng.choices(pieces, k=rng.randrange(200)))


def words(rng, count):
    return " ".join("".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) for _ in range(count))


def sentence(rng):
    mark = rng.choice(["", "", "", "**", "`"])
    return f"{words(rng, 5).capitalize()} {mark}{words(rng, 2)}{mark}, {words(rng, 5)}. "


def code_line(rng):
    return f'{words(rng, 1)}_total = {words(rng, 1)}({rng.randrange(999)}, "{words(rng, 2)}")\n'


def row(rng):
    return f"| {words(rng, 2)} | {words(rng, 3)} | {rng.randrange(9999)} |\n"


def section(rng):
    def several(make, count):
        return "".join(make(rng) for _ in range(count))

    items = several(lambda rng: f"- {sentence(rng)}\n", 4)
    return (
        f"## {words(rng, 3)}\n\n{several(sentence, 5)}\n\n{items}\n{several(sentence, 4)}\n\n"
        f"{TABLE_HEAD}{several(row, 5)}\n```python\n{several(code_line, 7)}```\n\n"
    )


def record(rng):
    return json.dumps({"name": words(rng, 3), "count": rng.randrange(999), "tags": [words(rng, 1)]}) + ", "


TABLE_HEAD = "| Name | Note | Count |\n|---|---|--:|\n"
# name: (kind, start, the repeated part, end)
SHAPES = {
    "standard": ("markdown", "", section, ""),
    "code": ("markdown", "```python\n", code_line, "```"),
    "code in a list": ("markdown", "1. Run:\n   ```\n", lambda rng: "   " + code_line(rng), "   ```"),
    "one line of code": ("markdown", "```\n", lambda rng: words(rng, 1), "\n```"),
    "tight list": ("markdown", "", lambda rng: f"- {sentence(rng)}\n", ""),
    "loose list": ("markdown", "", lambda rng: f"1. {sentence(rng)}\n\n", ""),
    "nested list": ("markdown", "- All\n", lambda rng: f"  - {words(rng, 4)}\n    1. {sentence(rng)}\n", ""),
    "table": ("markdown", TABLE_HEAD, row, ""),
    "quotation": ("markdown", "", lambda rng: f"> {sentence(rng)}\n" + rng.choice(["", ">\n"]), ""),
    "paragraph": ("markdown", "", sentence, ""),
    "lines": ("markdown", "", lambda rng: sentence(rng) + "\n", ""),
    "no spaces": ("markdown", "", lambda rng: words(rng, 1), ""),
    "json": ("json", "[", record, "null]"),
    "json string": ("json", '{"text": "', sentence, '"}'),
}


def shaped(shape, size):
    _, text, make, end = SHAPES[shape]
    rng = random.Random(shape)
    while len(text) < size:
        text += make(rng)
    return text + end


def stream_evenly(shape, size):
    """The ops of each flush and then of the finish, and the final HTML."""
    text, growing = shaped(shape, size), KINDS[SHAPES[shape][0]][0]()
    patches = []
    for start in range(0, len(text), 50):
        growing.append(text[start : start + 50])
        patches.append(growing.flush())
    return [*patches, growing.finish()], growing.html()


def stream_unevenly(kind, text, seed):
    """(ops, snapshot) after each flush and then after the finish."""
    rng, growing = random.Random(seed), KINDS[kind][0]()
    steps = []
    while text:
        size = rng.choice([1, 2, 5, 20, 90])
        growing.append(text[:size])
        text = text[size:]
        if rng.random() < 0.6:
            steps.append((growing.flush(), growing.html()))
    return [*steps, (growing.finish(), growing.html())]


def visible_text(html):
    return unescape(re.sub(r"<[^>]*>", "", html))
