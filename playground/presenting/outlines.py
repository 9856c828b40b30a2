"""The steps of a presentation: a branch's prompts and replies. Function results show inside their reply."""

from dataclasses import dataclass

from playground.gemini.reply import Status
from playground.runs.models import Turn


@dataclass(frozen=True)
class Step:
    id: int
    shown: list[int]
    """What is on the screen at this step: the latest prompt, and its replies so far."""


def outline_of(branch: list[int]) -> list[Step]:
    turns = Turn.objects.filter(pk__in=branch)
    after_calls = turns.filter(parent__run__status=Status.NEEDS_ACTION).values_list("pk", "content")
    results = {id for id, content in after_calls if "answers" in content}
    steps: list[Step] = []
    for id, role in turns.exclude(pk__in=results).order_by("pk").values_list("pk", "role"):
        steps.append(Step(id, [*steps[-1].shown, id] if steps and role != "user" else [id]))
    return steps
