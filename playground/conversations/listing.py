"""The list of conversations in the navigation."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.access import own_conversations, teammates_conversations
from playground.conversations.models import Shelf, Shelving
from playground.conversations.shelves import on_shelf
from playground.runs.badges import badges_of

PAGE_SIZE = 30
_COLUMNS = ("pk", "thread_id", "title", "active_at", "team__name")


def list_context(user: User, current_id: UUID | None, before: datetime | None = None) -> dict[str, Any]:
    pinned = [] if before else list(on_shelf(user, Shelf.PINNED).values_list(*_COLUMNS))
    is_shelved = Exists(Shelving.objects.filter(user=user, conversation=OuterRef("pk")))
    rows = []
    # Apart, each list is read in its index's order.
    for conversations in (own_conversations(user), teammates_conversations(user)):
        earlier = conversations.filter(active_at__lt=before) if before else conversations
        columns = earlier.exclude(is_shelved).order_by("-active_at").values_list(*_COLUMNS)
        rows += list(columns[: PAGE_SIZE + 1])
    rows.sort(key=lambda row: row[3], reverse=True)
    badges = badges_of(user.pk)

    today = timezone.localdate()
    period = before and _period(before, today)
    entries: list[dict[str, Any]] = []
    for id, thread_id, title, active_at, team in pinned + rows[:PAGE_SIZE]:
        previous, period = period, _("Pinned") if len(entries) < len(pinned) else _period(active_at, today)
        heading = period if period != previous else ""
        entries.append(
            {
                "id": id,
                "title": title,
                "heading": heading,
                "team": team,
                "thread": thread_id,
                "badge": badges.get(thread_id),
            }
        )
    return {
        "entries": entries,
        "current_id": current_id,
        "is_first_page": before is None,
        "more_before": rows[PAGE_SIZE - 1][3] if len(rows) > PAGE_SIZE else None,
    }


def _period(moment: datetime, today: date) -> str:
    days = (today - timezone.localdate(moment)).days
    if days <= 1:
        return _("Yesterday") if days == 1 else _("Today")
    return _("Last week") if days <= 7 else _("Earlier")
