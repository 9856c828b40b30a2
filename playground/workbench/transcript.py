"""The turns of a branch, a page at a time from its end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from django.utils.safestring import SafeString

from playground.files.models import Attachment
from playground.gemini.prompts import prompt_results, prompt_text
from playground.gemini.reply import Status
from playground.rendering import displayable
from playground.runs.branches import Tree, files_of
from playground.runs.call_cards import AnsweredScene
from playground.runs.models import Run, Turn
from playground.runs.presentation import render_stored, render_whole

PAGE_TURNS = 12


@dataclass(frozen=True)
class Pager:
    position: int
    count: int
    previous: int | None
    next: int | None


@dataclass(frozen=True)
class Entry:
    id: int
    reply: SafeString | None = None
    text: str = ""
    attachments: Sequence[Attachment] = ()
    pager: Pager | None = None
    answers: int | None = None
    """For a turn of results: the reply whose cards show them."""


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    earlier_tip: int | None = None
    """The last turn of the page before this one."""
    is_addition: bool = False
    """The entries go after those that the browser has."""
    redrawn: int | None = None
    """The entry that takes the place of the browser's last."""


def page_ending_at(thread_id: int, tip_id: int, since: int | None = None) -> Page:
    """With `since`, only what a browser needs that has the branch up to that turn, if that is less than a page."""
    tree = Tree(thread_id)
    branch = tree.branch(tip_id)
    shown, earlier = branch[-PAGE_TURNS:], branch[:-PAGE_TURNS]
    redrawn = since if since in shown else None
    if redrawn:
        shown, earlier = shown[shown.index(redrawn) :], []
    turns = list(
        Turn.objects.filter(pk__in=shown).select_related("run").defer("run__settings", "run__request").order_by("pk")
    )
    if earlier and "answers" in turns[0].content:
        # Results belong on the page that has their calls.
        earlier.append(turns.pop(0).pk)
    files = files_of(shown)
    entries = []
    for turn, following in zip_longest(turns, turns[1:]):
        pager = _pager(tree.siblings(turn.pk), turn.pk)
        if following and turn.role != "user" and turn.run.status == Status.NEEDS_ACTION:
            entries.append(Entry(turn.pk, _answered_reply(turn, following, files), pager=pager))
        else:
            entries.append(entry_for(turn, files[turn.pk], pager))
    return Page(entries, earlier[-1] if earlier else None, is_addition=bool(redrawn), redrawn=redrawn)


def entry_for(turn: Turn, files: dict[str, Attachment], pager: Pager | None = None) -> Entry:
    if turn.role != "user":
        return Entry(turn.pk, render_stored(turn.run, files), pager=pager)
    if "answers" in turn.content:
        return Entry(turn.pk, pager=pager, answers=turn.parent_id)
    return Entry(turn.pk, None, displayable(prompt_text(turn.content)), list(files.values()), pager)


def _answered_reply(turn: Turn, following: Turn, files: Mapping[int, dict[str, Attachment]]) -> SafeString:
    scene = AnsweredScene.stored(
        turn.run,
        files[turn.pk],
        results=prompt_results(following.content),
        result_files=files[following.pk],
        is_mocked=following.is_mocked,
    )
    return render_whole(scene)


def stored_reply(run: Run) -> SafeString:
    return render_stored(run, files_of([run.pk])[run.pk])


def _pager(siblings: list[int], turn_id: int) -> Pager | None:
    if len(siblings) == 1:
        return None
    position = siblings.index(turn_id) + 1
    padded = [None, *siblings, None]
    return Pager(position, len(siblings), padded[position - 1], padded[position + 1])
