"""The failures that a directive asks for."""

import asyncio
from typing import NamedTuple

from playground.sandbox.errors import Refusal, simulated_failure
from playground.sandbox.memory import Attempts
from playground.sandbox.script.question import Question


class Mishap(NamedTuple):
    """The reply breaks off after this many answer chunks: with an error, or in silence."""

    after: int
    error: Refusal | None = None


async def mishap_for(question: Question, fingerprint: bytes, attempts: Attempts) -> Mishap | None:
    """What will go wrong midway through this attempt. An error that comes before any output is raised."""
    directive = question.directive
    if directive.times and attempts.count(fingerprint) > directive.times:
        return None
    if directive.cut is not None:
        return Mishap(directive.cut)
    if directive.error is None and directive.error_after is None:
        return None
    error = simulated_failure(directive.error or 503, question.model.id, directive.retry, directive.daily)
    if directive.error_after is not None:
        return Mishap(directive.error_after, error)
    await asyncio.sleep(directive.delay or 0)
    raise error
