"""What the templates of a reply are drawn from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from playground.files.models import Attachment
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Candidate, Reply, Text
from playground.rendering import displayable, render_json
from playground.runs.audiences import AUTHOR, Audience
from playground.runs.following import Watch
from playground.runs.models import Run
from playground.runs.retries import Wait
from playground.runs.uploads import Upload


@dataclass(frozen=True)
class Activity:
    """What a running reply is busy with, other than receiving."""

    wait: Wait | None = None
    upload: Upload | None = None
    watch: Watch | None = None
    is_unsaved: bool = False


@dataclass(frozen=True)
class Scene:
    """A reply at one moment, for one audience."""

    run: Run
    reply: Reply
    files: Mapping[str, Attachment]
    is_running: bool
    thinking_ms: int | None = None
    activity: Activity = Activity()
    audience: Audience = AUTHOR

    @classmethod
    def stored(cls, run: Run, files: Mapping[str, Attachment], **more: Any) -> Self:
        """A running reply has no content here yet: its page asks for a snapshot."""
        reply = read_reply(run.turn.protocol, run.turn.content)
        return cls(run, reply, files, run.is_running, run.first_answer_ms, **more)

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


def json_html(value: object) -> SafeString:
    return mark_safe(render_json(json.dumps(value, ensure_ascii=False)))


def render_text_safely(template: str, context: Mapping[str, object]) -> SafeString:
    """Render a template whose context comes from an upstream, and so may hold characters that a page cannot."""
    return mark_safe(displayable(render_to_string(template, context)).strip())
