"""A reply as HTML. The same templates draw it stored, as a snapshot and in patches."""

from collections.abc import Callable, Mapping

from django.utils.safestring import SafeString, mark_safe

from playground.connections.advice import ADVICE
from playground.files.models import Attachment
from playground.gemini.reply import Block, Call, Code, CodeOutput, Media, Text, ToolCall, ToolResult, Unknown
from playground.rendering import render_json
from playground.runs.audiences import Audience
from playground.runs.call_cards import render_call, render_pending_calls
from playground.runs.endings import STATUS_LOOKS, candidate_ending, reply_ending
from playground.runs.models import Run
from playground.runs.scene import Scene, Spot, json_html, render_text_safely
from playground.runs.tool_cards import render_cited, render_grounding, render_tool_block
from playground.schemas.verdict import Verdict


def render_stored(run: Run, files: Mapping[str, Attachment], audience: Audience) -> SafeString:
    return render_whole(Scene.stored(run, files, audience=audience))


def render_whole(scene: Scene) -> SafeString:
    def text_html(spot: Spot, block: Text) -> str:
        return render_json(block.text) if scene.is_json(block) else render_cited(spot, block)

    return render_frame(scene, text_html)


def render_frame(scene: Scene, text_html: Callable[[Spot, Text], str] | None) -> SafeString:
    """The reply's article. Without `text_html` its blocks are left out, and marked to be kept as they are."""
    run = scene.run
    candidates = []
    for candidate in scene.candidates:
        blocks = enumerate(candidate.blocks)
        spots = [(Spot(run.pk, candidate, position), block) for position, block in blocks if scene.audience.sees(block)]
        verdict = None if scene.is_running else (run.verdicts or {}).get(str(candidate.index))
        candidates.append(
            {
                "index": candidate.index,
                "list_id": Spot(run.pk, candidate).list_id,
                "blocks": [
                    render_block(scene, spot, block, text_html(spot, block) if isinstance(block, Text) else "")
                    for spot, block in spots
                ]
                if text_html
                else None,
                "is_leading": candidate is scene.reply.leading,
                "has_answer": candidate.has_answer,
                "ending": None if scene.is_running else candidate_ending(run, candidate),
                "grounding": "" if scene.is_running else render_grounding(scene, candidate),
                "verdict": verdict and Verdict.from_json(verdict),
            }
        )
    context = {
        "scene": scene,
        "run": run,
        "is_linked": scene.audience.is_link,
        "status": "running" if scene.is_running else run.status,
        "look": STATUS_LOOKS.get(run.status),
        "candidates": candidates,
        "ending": None if scene.is_running else reply_ending(run, scene.reply),
        "pending_calls": "" if scene.is_running else render_pending_calls(scene),
        "offers_report": (leading := scene.reply.leading)
        and leading.has_answer
        and (run.is_background or leading.grounding.sources),
        "wait_advice": scene.activity.wait and ADVICE[scene.activity.wait.failure.kind],
        "trouble": (watch := scene.activity.watch) and watch.trouble and ADVICE[watch.trouble],
    }
    return render_text_safely("runs/_reply.html", context)


def render_block(scene: Scene, spot: Spot, block: Block, text_html: str | None) -> SafeString:
    """`text_html` is the content of a text block; None leaves it out, marked to be kept as it is."""
    context: dict[str, object] = {"spot": spot, "block": block, "is_linked": scene.audience.is_link}
    match block:
        case Text():
            name = "thought" if block.is_thought else "answer"
            context |= {
                "html": None if text_html is None else mark_safe(text_html),
                "is_open": scene.is_running and block is spot.candidate.blocks[-1],
                "thinking_ms": scene.thinking_ms if spot.position == 0 else None,
            }
        case Media():
            name, context["attachment"] = "media", scene.files.get(block.attachment_id)
            # The next turn would go to the agent, and start another paid task.
            context["is_from_agent"] = scene.run.is_background
        case Call():
            return render_call(scene, spot, block)
        case ToolCall() | ToolResult() | Code() | CodeOutput():
            return render_tool_block(scene, spot, block)
        case Unknown():
            name, context["html"] = "unknown", json_html(block.value)
    return render_text_safely(f"runs/_blocks.html#{name}", context)
