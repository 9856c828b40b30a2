"""The ledger, added up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, TypeVar

from django.db.models import Count, F, Q, QuerySet, Sum

from playground.gemini.reply import Status
from playground.runs.models import Spending
from playground.usage.days import Period

Key = TypeVar("Key", bound=Hashable)


class Totals(NamedTuple):
    runs: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    """Thinking included, as it is billed."""
    cost: Decimal = Decimal()
    unpriced: int = 0
    answered: int = 0
    """The runs that wrote something, which are those that the times are of."""
    first_token_sum: int = 0
    total_time_sum: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def first_token_ms(self) -> int | None:
        return round(self.first_token_sum / self.answered) if self.answered else None

    @property
    def total_ms(self) -> int | None:
        return round(self.total_time_sum / self.answered) if self.answered else None


@dataclass(frozen=True)
class Line:
    day: date
    model: str
    is_simulated: bool
    user_id: int | None
    totals: Totals


def lines_of(ledger: QuerySet[Spending], period: Period) -> list[Line]:
    """One for each day, model and person. What running replies have reserved is not spent yet."""
    ended = ledger.filter(spent_at__gte=period.midnight(0), spent_at__lt=period.midnight(period.length))
    groups = ended.exclude(status=Status.RUNNING).annotate(day=period.day_index("spent_at"))
    rows = groups.values_list("day", "model", "is_simulated", "user").annotate(
        runs=Count("*"),
        failed=Count("status", filter=Q(status=Status.FAILED)),
        sent=Sum("input_tokens"),
        written=Sum(F("output_tokens") + F("thinking_tokens")),
        dollars=Sum("cost", default=0),
        priced=Count("cost"),
        answered=Count("first_token_ms"),
        waited=Sum("first_token_ms", default=0),
        took=Sum("total_ms", filter=Q(first_token_ms__isnull=False), default=0),
    )
    lines = []
    for day, model, is_simulated, user_id, runs, failed, sent, written, dollars, priced, *times in rows:
        # The sandbox bills nobody.
        cost, unpriced = (Decimal(), 0) if is_simulated else (dollars, runs - priced)
        totals = Totals(runs, failed, sent, written, cost, unpriced, *times)
        lines.append(Line(period.first + timedelta(day), model, is_simulated, user_id, totals))
    return lines


def added(totals: Iterable[Totals]) -> Totals:
    return Totals(*map(sum, zip(*totals, strict=True)))


def grouped(lines: Iterable[Line], key: Callable[[Line], Key]) -> dict[Key, Totals]:
    groups: defaultdict[Key, list[Totals]] = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line.totals)
    return {name: added(totals) for name, totals in groups.items()}
