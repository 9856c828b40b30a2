"""The list of conversations in the navigation."""

from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.access import own_conversations
from playground.runs.badges import badges_of

PAGE_SIZE = 30


def list_context(user: User, current_id: UUID | None, before: datetime | None = None) -> dict[str, Any]:
    conversations = own_conversations(user).order_by("-active_at")
    if before:
        conversations = conversations.filter(active_at__lt=before)
    rows = list(conversations.values_list("pk", "thread_id", "title", "active_at")[: PAGE_SIZE + 1])
    badges = badges_of(user.pk)

    today = timezone.localdate()
    period = before and _period(before, today)
    entries = []
    for id, thread_id, title, active_at in rows[:PAGE_SIZE]:
        previous, period = period, _period(active_at, today)
        heading = period if period != previous else ""
        entries.append(
            {"id": id, "title": title, "heading": heading, "thread": thread_id, "badge": badges.get(thread_id)}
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
