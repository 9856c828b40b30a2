from playground.rendering import GrowingMarkdown, render_markdown


def test_code_that_was_left_plain_is_coloured_by_the_finish():
    text = "```python\nimport os\n```\n\nAfter the code.\n\nAnd more."
    growing = GrowingMarkdown(highlights_early=False)
    growing.append(text)
    growing.flush()
    assert "import os" in growing.html()
    growing.finish()
    assert "import os" not in growing.html()
    assert growing.html() == render_markdown(text)
