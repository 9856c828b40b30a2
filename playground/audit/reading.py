"""Entries as sentences, a page at a time."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from playground.audit.actions import Action
from playground.audit.models import Entry

ENTRIES_PER_PAGE = 25

OPEN_DETAILS = frozenset({"team", "old_team", "member", "inviter", "role", "runs", "user", "issuer", "provider"})
"""What any administrator may read. Every other detail is private, so a new one is hidden until it is listed."""


@dataclass
class Line:
    at: datetime
    actor_name: str
    words: str
    team_id: UUID | None
    place: str = ""


@dataclass(frozen=True)
class LogPage:
    lines: list[Line]
    page: "Page[Entry]"


def page_of(entries: QuerySet[Entry], number: str | None, shows_private: Callable[[Entry], bool]) -> LogPage:
    page = Paginator(entries.order_by("-pk"), ENTRIES_PER_PAGE).get_page(number)
    lines = [Line(entry.at, entry.actor_name, words_of(entry, shows_private(entry)), entry.team_id) for entry in page]
    return LogPage(lines, page)


def words_of(entry: Entry, shows_private: bool) -> str:
    """Entries outlive the wording that they were written for, so neither the action nor a detail has to exist."""
    if entry.action not in Action.values:
        return entry.action
    details = {
        name: value if shows_private or name in OPEN_DETAILS else _("(private)")
        for name, value in entry.details.items()
    }
    return str(Action(entry.action).label) % defaultdict(lambda: _("(not recorded)"), details)
