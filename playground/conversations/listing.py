"""The list of conversations in the navigation."""

from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.access import own_conversations, teammates_conversations
from playground.conversations.models import Conversation, Shelf, Shelving
from playground.conversations.shelves import on_shelf
from playground.core.prepared import prepared
from playground.runs.badges import badges_of

PAGE_SIZE = 30
REMEMBERED_LINKS = 4000
_COLUMNS = ("pk", "thread_id", "title", "active_at", "team__name")
_END_OF_TIME = datetime(9999, 1, 1, tzinfo=UTC)


def _page(conversations: QuerySet[Conversation], user: User, before: datetime) -> QuerySet[Conversation, Any]:
    is_shelved = Exists(Shelving.objects.filter(user=user, conversation=OuterRef("pk")))
    earlier = conversations.filter(active_at__lt=before).exclude(is_shelved)
    return earlier.order_by("-active_at").values_list(*_COLUMNS)[: PAGE_SIZE + 1]


_pinned = prepared(lambda user: on_shelf(user, Shelf.PINNED).values_list(*_COLUMNS))
_own = prepared(lambda user, before: _page(own_conversations(user), user, before))
_teammates = prepared(lambda user, before: _page(teammates_conversations(user), user, before))


def list_context(user: User, current_id: UUID | None, before: datetime | None = None) -> dict[str, Any]:
    pinned = [] if before else _pinned(user)
    # Apart, each list is read in its index's order.
    rows = _own(user, before or _END_OF_TIME) + _teammates(user, before or _END_OF_TIME)
    rows.sort(key=lambda row: row[3], reverse=True)
    badges = badges_of(user.pk)

    today, language = timezone.localdate(), get_language()
    period = before and _period(before, today)
    entries: list[dict[str, Any]] = []
    for id, thread_id, title, active_at, team in pinned + rows[:PAGE_SIZE]:
        previous, period = period, _("Pinned") if len(entries) < len(pinned) else _period(active_at, today)
        heading = period if period != previous else ""
        link = _link(id, thread_id, title, team, badges.get(thread_id), id == current_id, language)
        entries.append({"heading": heading, "title": title, "link": link})
    return {
        "entries": entries,
        "current_id": current_id,
        "is_first_page": before is None,
        "more_before": rows[PAGE_SIZE - 1][3] if len(rows) > PAGE_SIZE else None,
    }


@lru_cache(maxsize=REMEMBERED_LINKS)
def _link(
    id: UUID, thread: int, title: str, team: str | None, badge: str | None, is_current: bool, language: str | None
) -> SafeString:
    """The list is drawn for every page and prompt, and few of its links have changed since the last time."""
    context = {"id": id, "thread": thread, "title": title, "team": team, "badge": badge, "is_current": is_current}
    return render_to_string("conversations/_entry.html", context)


def _period(moment: datetime, today: date) -> str:
    days = (today - timezone.localdate(moment)).days
    if days <= 1:
        return _("Yesterday") if days == 1 else _("Today")
    return _("Last week") if days <= 7 else _("Earlier")
