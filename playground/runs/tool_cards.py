"""What built-in tools did, and the sources of an answer."""

from django.utils.safestring import SafeString, mark_safe

from playground.gemini.reply import Candidate, Code, CodeOutput, Text, ToolCall, ToolResult
from playground.rendering import render_code, render_markdown
from playground.runs.scene import Scene, Spot, render_text_safely


def render_tool_block(scene: Scene, spot: Spot, block: ToolCall | ToolResult | Code | CodeOutput) -> SafeString:
    """One element whose id is `spot.block_id`. It is drawn once, so it depends on nothing that comes later."""
    context: dict[str, object] = {"spot": spot, "block": block}
    if isinstance(block, Code):
        context["html"] = mark_safe(render_code(block.code, block.language))
    return render_text_safely(f"runs/_tools.html#{'code' if isinstance(block, Code) else 'output'}", context)


def render_cited(spot: Spot, block: Text) -> str:
    """A text of a reply that has ended, with its citation markers. Without any, it is `render_markdown` of it."""
    return render_markdown(block.text)


def render_grounding(scene: Scene, candidate: Candidate) -> str:
    """What stands under the blocks of a candidate that has ended."""
    return ""
