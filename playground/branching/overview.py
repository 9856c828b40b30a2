"""A thread's tree as a list of rows, with each straight run of turns folded into one."""

from dataclasses import dataclass

from django.utils.text import Truncator

from playground.gemini.prompts import prompt_results, prompt_text
from playground.gemini.protocols import read_reply
from playground.rendering import displayable
from playground.runs.branches import Tree
from playground.runs.models import Turn

_SNIPPET_CHARACTERS = 90
_DEEPEST_INDENT = 6


@dataclass(frozen=True)
class Glimpse:
    turn: Turn
    text: str


@dataclass(frozen=True)
class Row:
    level: int
    first: Glimpse
    last: Glimpse
    length: int
    is_on_branch: bool
    is_here: bool

    @property
    def folded(self) -> int:
        return max(0, self.length - 2)

    @property
    def indent(self) -> int:
        return min(self.level - 1, _DEEPEST_INDENT)


def overview_rows(thread_id: int, tip_id: int) -> list[Row]:
    tree = Tree(thread_id)
    runs, on_branch = _straight_runs(tree), set(tree.branch(tip_id))
    ends = Turn.objects.filter(pk__in={id for _level, ids in runs for id in (ids[0], ids[-1])})
    turns = ends.select_related("run").only("role", "protocol", "content", "run__origin", "run__model", "run__status")
    seen = {turn.pk: Glimpse(turn, _snippet(turn)) for turn in turns}
    return [
        Row(level, seen[ids[0]], seen[ids[-1]], len(ids), ids[-1] in on_branch, tip_id in ids) for level, ids in runs
    ]


def _straight_runs(tree: Tree) -> list[tuple[int, list[int]]]:
    """Depth first, and with no recursion: a tree may fork a thousand times in a row."""
    runs, waiting = [], [(1, root) for root in reversed(tree.children(None))]
    while waiting:
        level, first = waiting.pop()
        ids = [first]
        while len(children := tree.children(ids[-1])) == 1:
            ids += children
        runs.append((level, ids))
        waiting += [(level + 1, child) for child in reversed(children)]
    return runs


def _snippet(turn: Turn) -> str:
    if turn.role == "user":
        text = prompt_text(turn.content) or ", ".join(f"{each.name}()" for each in prompt_results(turn.content))
    elif leading := read_reply(turn.protocol, turn.content).leading:
        text = leading.text() or ", ".join(f"{call.name}()" for call in leading.calls)
    else:
        text = ""
    return Truncator(" ".join(displayable(text[: _SNIPPET_CHARACTERS * 10]).split())).chars(_SNIPPET_CHARACTERS)
