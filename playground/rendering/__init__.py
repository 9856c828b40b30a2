"""A model's text as safe HTML, whole or as patches while it streams."""

from .characters import displayable
from .code import render_code
from .growing import GrowingText
from .growing_markdown import GrowingMarkdown
from .json_text import GrowingJson, render_json
from .markdown import render_markdown
from .markers import marked_markdown, render_marked
from .patches import TextOp

__all__ = [
    "GrowingJson",
    "GrowingMarkdown",
    "GrowingText",
    "TextOp",
    "displayable",
    "marked_markdown",
    "render_code",
    "render_json",
    "render_markdown",
    "render_marked",
]
