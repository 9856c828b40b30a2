"""A reply as HTML. The same templates draw it stored, as a snapshot and in patches."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from playground.connections.advice import ADVICE
from playground.files.models import Attachment
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Block, Call, Candidate, Code, CodeOutput, Media, Reply, Text, Unknown
from playground.rendering import displayable, render_code, render_json, render_markdown
from playground.runs.endings import STATUS_LOOKS, candidate_ending, reply_ending
from playground.runs.models import Run
from playground.runs.retries import Wait
from playground.schemas.verdict import Verdict


@dataclass(frozen=True)
class Scene:
    """A reply at one moment."""

    run: Run
    reply: Reply
    files: Mapping[str, Attachment]
    is_running: bool
    thinking_ms: int | None = None
    wait: Wait | None = None
    is_unsaved: bool = False

    @property
    def candidates(self) -> list[Candidate]:
        # With its place ready, the first text needs no new frame.
        return self.reply.in_order() or [Candidate(0)]

    def is_json(self, block: Text) -> bool:
        return self.run.output == "json" and not block.is_thought


@dataclass(frozen=True)
class Spot:
    """Where a block stands."""

    run_id: int
    candidate: Candidate
    position: int = 0

    @property
    def list_id(self) -> str:
        return f"r{self.run_id}-{self.candidate.index}"

    @property
    def block_id(self) -> str:
        return f"{self.list_id}-{self.position}"

    @property
    def text_id(self) -> str:
        return f"{self.block_id}t"


def render_stored(run: Run, files: Mapping[str, Attachment]) -> SafeString:
    """A running reply has no content here yet: its page asks for a snapshot."""
    scene = Scene(run, read_reply(run.turn.protocol, run.turn.content), files, run.is_running, run.first_answer_ms)
    return render_frame(scene, lambda _, block: (render_json if scene.is_json(block) else render_markdown)(block.text))


def render_frame(scene: Scene, text_html: Callable[[Spot, Text], str] | None) -> SafeString:
    """The reply's article. Without `text_html` its blocks are left out, and marked to be kept as they are."""
    run = scene.run
    candidates = []
    for candidate in scene.candidates:
        spots = [(Spot(run.pk, candidate, position), block) for position, block in enumerate(candidate.blocks)]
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
                "verdict": verdict and Verdict.from_json(verdict),
            }
        )
    context = {
        "scene": scene,
        "run": run,
        "status": "running" if scene.is_running else run.status,
        "look": STATUS_LOOKS.get(run.status),
        "candidates": candidates,
        "ending": None if scene.is_running else reply_ending(run, scene.reply),
        "wait_advice": scene.wait and ADVICE[scene.wait.failure.kind],
    }
    return render_text_safely("runs/_reply.html", context)


def render_block(scene: Scene, spot: Spot, block: Block, text_html: str | None) -> SafeString:
    """`text_html` is the content of a text block; None leaves it out, marked to be kept as it is."""
    context: dict[str, object] = {"spot": spot, "block": block}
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
        case Call():
            name, context["html"] = "call", json_html(block.arguments)
        case Code():
            name, context["html"] = "code", mark_safe(render_code(block.code, block.language))
        case CodeOutput():
            name = "output"
        case Unknown():
            name, context["html"] = "unknown", json_html(block.value)
    return render_text_safely(f"runs/_blocks.html#{name}", context)


def json_html(value: object) -> SafeString:
    return mark_safe(render_json(json.dumps(value, ensure_ascii=False)))


def render_text_safely(template: str, context: Mapping[str, object]) -> SafeString:
    """Render a template whose context comes from an upstream, and so may hold characters that a page cannot."""
    return mark_safe(displayable(render_to_string(template, context)).strip())
