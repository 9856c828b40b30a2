"""The cells that a turn suggests for a row."""

from playground.datasets.models import Cell
from playground.gemini.prompts import prompt_text
from playground.gemini.protocols import read_reply
from playground.runs.branches import Tree, files_of
from playground.runs.models import Run, Turn


def cells_for(turn: Turn) -> dict[str, Cell]:
    """A prompt goes with its newest reply, and a reply with the prompt that it answers."""
    tree = Tree(turn.thread_id)
    reply_ids = tree.children(turn.pk)[-1:] if turn.role == "user" else [turn.pk]
    run = Run.objects.filter(pk__in=reply_ids).select_related("turn").defer("request").first()
    asked = Turn.objects.filter(pk__in=tree.branch(turn.pk), role="user").order_by("-pk")
    prompt = next((each for each in asked.iterator(10) if "answers" not in each.content), None)

    cells: dict[str, Cell] = dict(run.settings.get("variables", {})) if run else {}
    if prompt and not cells:
        cells["input"] = prompt_text(prompt.content)
        for id in files_of([prompt.pk])[prompt.pk]:
            cells[_unused("file", cells)] = {"file": id}
    candidates = read_reply(run.turn.protocol, run.turn.content).candidates.values() if run else ()
    cells[_unused("expected", cells)] = next((candidate.text() for candidate in candidates), "")
    return cells


def _unused(name: str, cells: dict[str, Cell]) -> str:
    names = [name, *(f"{name} {number}" for number in range(2, len(cells) + 2))]
    return next(each for each in names if each not in cells)
