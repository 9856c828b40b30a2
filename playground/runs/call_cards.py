"""Function calls as cards, and the form that answers them."""

from django.utils.safestring import SafeString

from playground.gemini.reply import Call
from playground.runs.scene import Scene, Spot, json_html, render_text_safely


def render_call(scene: Scene, spot: Spot, call: Call) -> SafeString:
    """One element whose id is `spot.block_id`."""
    return render_text_safely("runs/_call.html", {"spot": spot, "block": call, "html": json_html(call.arguments)})


def render_pending_calls(scene: Scene) -> str:
    """What stands under a reply that has ended, if it waits for results."""
    return ""
