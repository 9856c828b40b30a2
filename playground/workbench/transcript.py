"""The turns of a branch, a page at a time from its end."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from playground.files.models import Attachment
from playground.gemini.prompts import prompt_text
from playground.rendering import displayable
from playground.runs.branches import Tree, files_of
from playground.runs.models import Run, Turn
from playground.runs.presentation import render_stored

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


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    earlier_tip: int | None = None
    """The last turn of the page before this one."""


def page_ending_at(thread_id: int, tip_id: int) -> Page:
    tree = Tree(thread_id)
    branch = tree.branch(tip_id)
    shown, earlier = branch[-PAGE_TURNS:], branch[:-PAGE_TURNS]
    turns = (
        Turn.objects.filter(pk__in=shown).select_related("run").defer("run__settings", "run__request").order_by("pk")
    )
    files = files_of(shown)
    entries = [entry_for(turn, files[turn.pk], _pager(tree.siblings(turn.pk), turn.pk)) for turn in turns]
    return Page(entries, earlier[-1] if earlier else None)


def entry_for(turn: Turn, files: dict[str, Attachment], pager: Pager | None = None) -> Entry:
    if turn.role == "user":
        return Entry(turn.pk, None, displayable(prompt_text(turn.content)), list(files.values()), pager)
    return Entry(turn.pk, render_stored(turn.run, files), pager=pager)


def stored_reply(run: Run) -> SafeString:
    return render_stored(run, files_of([run.pk])[run.pk])


def _pager(siblings: list[int], turn_id: int) -> Pager | None:
    if len(siblings) == 1:
        return None
    position = siblings.index(turn_id) + 1
    padded = [None, *siblings, None]
    return Pager(position, len(siblings), padded[position - 1], padded[position + 1])
