"""The text that is searched, and whose it is."""

import hashlib
from uuid import UUID

from playground.gemini.prompts import prompt_text
from playground.gemini.protocols import read_reply
from playground.runs.models import Turn
from playground.search.models import SCOPE_CHARACTERS

# A tsvector holds at most a megabyte.
PASSAGE_CHARACTERS = 30_000
OVERLAP_CHARACTERS = 500


def text_of(turn: Turn) -> str:
    """What was asked or answered, without thinking and tool calls."""
    if turn.role == "user":
        return prompt_text(turn.content)
    return "\n".join(candidate.text() for candidate in read_reply(turn.protocol, turn.content).in_order())


def passages_of(turn: Turn) -> list[str]:
    """There is always at least one, which may be empty."""
    text = text_of(turn)
    starts = range(0, len(text) or 1, PASSAGE_CHARACTERS)
    return [text[start : start + PASSAGE_CHARACTERS + OVERLAP_CHARACTERS] for start in starts]


def scope_of(user_or_team_id: int | UUID) -> str:
    """Two that collide cost a little time and nothing else: a scope grants no access."""
    return hashlib.sha256(str(user_or_team_id).encode()).hexdigest()[:SCOPE_CHARACTERS]
