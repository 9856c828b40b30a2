"""The turns of a branch, a page at a time from its end."""

from dataclasses import dataclass
from functools import partial

from playground.accounts.models import User
from playground.runs.audiences import Audience
from playground.runs.branches import Tree
from playground.runs.transcript import Entry, entries_of

PAGE_TURNS = 12


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    earlier_tip: int | None = None
    """The last turn of the page before this one."""
    is_addition: bool = False
    """The entries go after those that the browser has."""
    redrawn: int | None = None
    """The entry that takes the place of the browser's last."""


def page_ending_at(reader: User, thread_id: int, tip_id: int, since: int | None = None) -> Page:
    """With `since`, only what a browser needs that has the branch up to that turn, if that is less than a page."""
    tree = Tree(thread_id)
    branch = tree.branch(tip_id)
    shown, earlier = branch[-PAGE_TURNS:], branch[:-PAGE_TURNS]
    redrawn = since if since in shown else None
    if redrawn:
        shown, earlier = shown[shown.index(redrawn) :], []
    entries = entries_of(shown, partial(Audience.of_reader, reader.pk), tree, lambda: shown + tree.only_way_on(tip_id))
    if earlier and entries[0].answers:
        # Results belong on the page that has their calls.
        earlier.append(entries.pop(0).id)
    return Page(entries, earlier[-1] if earlier else None, is_addition=bool(redrawn), redrawn=redrawn)
