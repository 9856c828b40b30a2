"""What a team has spent in this calendar month, in UTC."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.db.models import F, Q, Sum
from django.utils import timezone

from playground.gemini.reply import Status
from playground.runs.models import Spending


@dataclass(frozen=True)
class Spent:
    dollars: Decimal = Decimal()
    unpriced_tokens: int = 0
    reserved_dollars: Decimal = Decimal()
    """The part of `dollars` that running replies hold."""


def month_start() -> datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)


def renewal() -> date:
    return (month_start() + timedelta(days=32)).date().replace(day=1)


def spent_by_member(team_id: UUID) -> defaultdict[int | None, Spent]:
    """By user id, with those who have left."""
    rows = Spending.objects.filter(team_id=team_id, spent_at__gte=month_start()).values_list("user")
    sums = rows.annotate(
        dollars=Sum("cost", default=0),
        tokens=Sum(F("input_tokens") + F("output_tokens") + F("thinking_tokens"), filter=Q(cost=None), default=0),
        reserved=Sum("cost", filter=Q(status=Status.RUNNING), default=0),
    )
    return defaultdict(Spent, {user_id: Spent(*figures) for user_id, *figures in sums})


def total_dollars(spent: dict[int | None, Spent]) -> Decimal:
    return sum((each.dollars for each in spent.values()), Decimal())
