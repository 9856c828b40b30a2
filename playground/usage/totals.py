"""The ledger, added up."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple, TypeVar

from django.db import connection
from django.utils import timezone

from playground.accounts.models import User
from playground.teams.models import Team

Key = TypeVar("Key", bound=Hashable)

# Each day is a range of the index. On SQLite, Django's own date functions call Python for every row.
_LINES = """
    WITH days(number, starts, ends) AS (VALUES {days})
    SELECT number, model, is_simulated, user_id, COUNT(*), COUNT(*) FILTER (WHERE status = 'failed'),
        SUM(input_tokens), SUM(output_tokens + thinking_tokens), SUM(cost), COUNT(cost),
        COUNT(first_token_ms), SUM(first_token_ms), SUM(total_ms) FILTER (WHERE first_token_ms IS NOT NULL)
    FROM days CROSS JOIN runs_spending
    WHERE {payer} = %s AND spent_at >= starts AND spent_at < ends AND status != 'running'
    GROUP BY number, model, is_simulated, user_id
"""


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


def lines_of(payer: User | Team, days: Sequence[date]) -> list[Line]:
    """One for each of the reader's days, model and person. What running replies have reserved is not spent yet."""
    if isinstance(payer, Team):
        column, payer_id = "team_id", Team._meta.pk.get_db_prep_value(payer.pk, connection)
    else:
        column, payer_id = "user_id", payer.pk
    bounds = [_midnight(day + timedelta(after)) for day in days for after in (0, 1)]
    listed = ", ".join(f"({number}, %s, %s)" for number in range(len(days)))
    with connection.cursor() as cursor:
        cursor.execute(_LINES.format(days=listed, payer=column), [*bounds, payer_id])
        rows = cursor.fetchall()
    lines = []
    for number, model, is_simulated, user_id, runs, failed, sent, written, dollars, priced, *times in rows:
        # The sandbox bills nobody.
        cost, unpriced = (Decimal(), 0) if is_simulated else (round(Decimal(dollars or 0), 9), runs - priced)
        totals = Totals(runs, failed, int(sent), int(written), cost, unpriced, *(each or 0 for each in times))
        lines.append(Line(days[number], model, bool(is_simulated), user_id, totals))
    return lines


def _midnight(day: date) -> str | None:
    return connection.ops.adapt_datetimefield_value(timezone.make_aware(datetime.combine(day, time())))


def added(totals: Iterable[Totals]) -> Totals:
    return Totals._make(map(sum, zip(Totals(), *totals, strict=True)))


def grouped(lines: Iterable[Line], key: Callable[[Line], Key]) -> dict[Key, Totals]:
    groups: defaultdict[Key, list[Totals]] = defaultdict(list)
    for line in lines:
        groups[key(line)].append(line.totals)
    return {name: added(totals) for name, totals in groups.items()}
