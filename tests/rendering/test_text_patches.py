"""The real script, in a real browser, against the server's ops."""

import json
from pathlib import Path

import pytest

from playground.rendering import GrowingMarkdown, render_markdown
from tests.rendering.samples import KINDS, SHAPES, jumble, stream_evenly, stream_unevenly

pytestmark = pytest.mark.browser

STATIC = Path(__file__).parents[2] / "static"
SELECT = """(word) => {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(word));
  const start = walker.currentNode.data.indexOf(word);
  getSelection().setBaseAndExtent(walker.currentNode, start, walker.currentNode, start + word.length);
}"""


@pytest.fixture(scope="module")
def patch_page(browser):
    page = browser.new_page()
    page.set_content('<!doctype html><div id="box" class="prose"></div>')
    page.add_style_tag(path=STATIC / "css/prose.css")
    script = (STATIC / "js/text-patches.js").read_text()
    page.add_script_tag(type="module", content=script + "window.applyTextOps = applyTextOps;")
    page.wait_for_function("Boolean(window.applyTextOps)")
    yield page
    page.close()


@pytest.fixture
def page(patch_page):
    patch_page.evaluate("box.replaceChildren()")
    return patch_page


def apply(page, patches):
    # As JSON, which is how ops travel, and far quicker for Playwright to pass.
    page.evaluate("(json) => JSON.parse(json).forEach((ops) => applyTextOps(box, ops))", json.dumps(patches))


@pytest.mark.parametrize("kind", KINDS)
def test_every_flush_leaves_the_page_equal_to_the_snapshot_also_for_a_late_joiner(page, kind):
    streams = [stream_unevenly(kind, jumble(kind, seed), seed) for seed in range(150)]
    wrong = page.evaluate(
        """(json) => JSON.parse(json).flatMap((steps, seed) => [0, steps.length >> 1].flatMap((joined) => {
          const box = document.createElement("div");
          box.innerHTML = steps[joined - 1]?.[1] ?? "";
          for (const [ops, html] of steps.slice(joined)) {
            applyTextOps(box, ops);
            const shown = box.innerHTML.replace(/<.?settled-text>/g, "");
            if (shown !== html) return [{ seed, joined, ops, shown, html }];
          }
          return [];
        }))""",
        json.dumps(streams),
    )
    assert wrong[:1] == []


@pytest.mark.parametrize("shape", SHAPES)
def test_a_long_text_is_bundled_while_it_grows_and_ends_as_the_whole_render(page, shape):
    patches, html = stream_evenly(shape, 20_000)
    apply(page, patches[:-1])
    assert page.locator("settled-text").count() > 0
    apply(page, patches[-1:])
    assert page.evaluate("box.innerHTML") == html


@pytest.mark.parametrize("shape", SHAPES)
def test_a_selection_outlives_the_rest_of_the_stream(page, shape):
    patches, _ = stream_evenly(shape, 20_000)
    apply(page, patches[:10])
    page.evaluate(SELECT, "ver")
    apply(page, patches[10:])
    assert page.evaluate("getSelection().toString()") == "ver"


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ("Some chosen", " words"),
        ("Some **chosen", "** words"),
        ("```python\nx = 'chosen'", "\n```\n\nDone"),
        ("| a | chosen |", "\n|-|-|\n| 1 | 2 |"),
        ("A [chosen][1] link", "\n\nfiller" * 60 + "\n\n[1]: https://example.com"),
    ],
    ids=["words", "emphasis", "highlighting", "table", "late link definition"],
)
def test_a_selection_outlives_the_reformatting_of_its_text(page, start, rest):
    growing = GrowingMarkdown()
    growing.append(start)
    apply(page, [growing.flush()])
    page.evaluate(SELECT, "chosen")
    patches = []
    for character in rest:
        growing.append(character)
        patches.append(growing.flush())
    apply(page, [*patches, growing.finish()])
    assert page.evaluate("getSelection().toString()") == "chosen"
    assert page.evaluate("box.innerHTML") == render_markdown(start + rest)


def test_rewinding_into_bundled_text_keeps_the_page_exact(page):
    growing, patches = GrowingMarkdown(), []
    for chunk in ["```python\n", *["if x: y = 'z'\n"] * 270, "```\n", "Done"]:
        growing.append(chunk)
        patches.append(growing.flush())
    apply(page, patches[:-1])
    assert page.locator("settled-text").count() > 0
    apply(page, patches[-1:])
    assert page.evaluate("box.innerHTML") == growing.html()
