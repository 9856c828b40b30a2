"""The text that is searched, and whose it is."""

import hashlib
from uuid import UUID

from playground.core import limits
from playground.gemini.prompts import prompt_text
from playground.gemini.protocols import read_reply
from playground.gemini.variables import OPENING
from playground.runs.models import Origin, Run, Turn
from playground.runs.variables import filled_to_show
from playground.search.models import SCOPE_CHARACTERS

# A tsvector holds at most a megabyte.
PASSAGE_CHARACTERS = 30_000
OVERLAP_CHARACTERS = 500


def text_of(turn: Turn) -> str:
    """What was asked or answered, without thinking and tool calls."""
    if turn.role == "user":
        text = prompt_text(turn.content)
        return (_as_sent(turn, text) or text) if OPENING in text else text
    return "\n".join(candidate.text() for candidate in read_reply(turn.protocol, turn.content).in_order())


def _as_sent(prompt: Turn, template: str) -> str:
    """Each different text that its replies were given, oldest first, so that a passage keeps its place."""
    replies = Run.objects.filter(turn__parent=prompt).exclude(origin=Origin.WRITTEN).order_by("pk")
    texts: dict[str, None] = {}
    for settings in replies.values_list("settings", flat=True).iterator():
        texts[filled_to_show(template, settings.get("variables", {}))] = None
        if sum(map(len, texts)) > limits.PROMPT_CHARACTERS:
            break
    return "\n".join(texts)[: limits.PROMPT_CHARACTERS]


def passages_of(turn: Turn) -> list[str]:
    """There is always at least one, which may be empty."""
    text = text_of(turn)
    starts = range(0, len(text) or 1, PASSAGE_CHARACTERS)
    return [text[start : start + PASSAGE_CHARACTERS + OVERLAP_CHARACTERS] for start in starts]


def scope_of(user_or_team_id: int | UUID) -> str:
    """Two that collide cost a little time and nothing else: a scope grants no access."""
    return hashlib.sha256(str(user_or_team_id).encode()).hexdigest()[:SCOPE_CHARACTERS]
