"""The lanes' branches laid side by side: a round is a prompt and what each lane made of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from playground.accounts.models import User
from playground.compare.headers import Header
from playground.gemini.json_types import JsonObject
from playground.gemini.variables import Values
from playground.rendering import displayable
from playground.runs.audiences import Audience
from playground.runs.branches import Tree
from playground.runs.models import Run, Turn
from playground.runs.transcript import Entry, entries_of
from playground.workbench.differences import Difference, differences
from playground.workbench.transcript import Page

PAGE_ROUNDS = 6


@dataclass(frozen=True)
class Cell:
    header: Header
    page: Page
    reply_id: int | None
    same_as: str
    """The lane that shows these turns, if another has them too."""
    is_past: bool
    settings: JsonObject
    """With which its last reply was run."""
    differences: Sequence[Difference]
    """What set that run apart from the round's others."""

    @property
    def model(self) -> str:
        return displayable(self.settings.get("agent") or self.settings.get("model", ""))

    @property
    def is_outdated(self) -> bool:
        return bool(self.settings and differences([self.settings, self.header.form.settings().to_json()])[0])


@dataclass(frozen=True)
class Round:
    number: int
    shared: Page
    """The prompt or, from before the lanes parted, the whole exchange."""
    cells: list[Cell]

    @property
    def answers(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.reply_id and not cell.same_as]


def rounds_of(reader: User, thread_id: int, headers: Sequence[Header], count: int) -> list[Round]:
    """The last `count` of them."""
    tree = Tree(thread_id)
    branches = [tree.branch(header.lane.tip_id) for header in headers]
    users_turns = Turn.objects.filter(thread=thread_id, role="user").values_list("pk", "content")
    prompts = {id: content for id, content in users_turns if "answers" not in content}
    rows = list(enumerate(zip_longest(*(_exchanges(branch, prompts) for branch in branches), fillvalue=[]), 1))[-count:]
    entries: dict[int, Entry] = {}
    sent: defaultdict[int, dict[str, Values]] = defaultdict(dict)
    for position, header in enumerate(headers):
        ids = [id for _number, row in rows for id in row[position]]
        for entry in entries_of(ids, partial(Audience.of_reader, reader.pk)):
            sent[entry.id][header.lane.letter] = entry.values
            entries[entry.id] = replace(entry, values=_side_by_side(sent[entry.id]))
    settings = dict(Run.objects.filter(pk__in=entries).values_list("pk", "settings"))
    return [_round(number, row, headers, prompts, entries, settings) for number, row in rows]


def _side_by_side(by_lane: dict[str, Values]) -> Values:
    """For a turn that lanes share. Where they sent different values, each is given with its lane's letter."""
    merged = {}
    for name in {name for values in by_lane.values() for name in values}:
        texts = {letter: values.get(name, "{{" + name + "}}") for letter, values in by_lane.items()}
        first, *others = set(texts.values())
        merged[name] = " | ".join(f"{letter}: {text}" for letter, text in texts.items()) if others else first
    return merged


def _exchanges(branch: list[int], prompts: dict[int, JsonObject]) -> list[list[int]]:
    exchanges: list[list[int]] = []
    for id in branch:
        if id in prompts or not exchanges:
            exchanges.append([])
        exchanges[-1].append(id)
    return exchanges


def _round(
    number: int,
    row: Sequence[list[int]],
    headers: Sequence[Header],
    prompts: dict[int, JsonObject],
    entries: dict[int, Entry],
    settings: dict[int, JsonObject],
) -> Round:
    if all(ids == row[0] for ids in row):
        return Round(number, Page([entries[id] for id in row[0]]), [])
    starts = [ids[0] for ids in row if ids]
    has_one_prompt = all(id in prompts and prompts[id] == prompts[starts[0]] for id in starts)
    has_one_prompt = has_one_prompt and all(entries[id].values == entries[starts[0]].values for id in starts)
    replies = list(dict.fromkeys(ids[-1] for ids in row if ids and ids[-1] in settings))
    apart = dict(zip(replies, differences([settings[id] for id in replies]), strict=True))
    shown_in = dict.fromkeys(starts if has_one_prompt else [], "")
    cells = []
    for header, ids in zip(headers, row, strict=True):
        last = ids[-1] if ids else 0
        same_as = shown_in.get(last, "")
        own = [id for id in ids if id not in shown_in]
        shown_in |= dict.fromkeys(own, header.lane.letter)
        said = [each for each in apart.get(last, []) if each.name != "model"]
        page, is_past = Page([entries[id] for id in own]), last != header.lane.tip_id
        cells.append(
            Cell(header, page, last if last in settings else None, same_as, is_past, settings.get(last, {}), said)
        )
    return Round(number, Page([entries[starts[0]]] if has_one_prompt else []), cells)
