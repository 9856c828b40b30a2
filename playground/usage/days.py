"""The reader's days, as the database can count them."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Case, Expression, Func, IntegerField, Value, When
from django.utils import timezone

_DAY_SECONDS = 86_400


class _Seconds(Func):
    """Since 1970. Django's own date functions call Python for each row on SQLite."""

    template = "FLOOR(EXTRACT(EPOCH FROM %(expressions)s))::bigint"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "CAST((julianday(substr(%(expressions)s, 1, 19)) - 2440587.5) * 86400 + 0.5 AS INTEGER)"
        return self.as_sql(compiler, connection, template=template, **context)


@dataclass(frozen=True)
class Period:
    first: date
    length: int

    @classmethod
    def ending_today(cls, length: int) -> "Period":
        return cls(timezone.localdate() - timedelta(length - 1), length)

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(index) for index in range(self.length)]

    def midnight(self, index: int) -> datetime:
        return timezone.make_aware(datetime.combine(self.first + timedelta(index), time()))

    def day_index(self, field: str) -> Expression:
        """Which day of the period a moment is in. A day on which the clocks change is counted by itself."""
        starts = [int(self.midnight(index).timestamp()) for index in range(self.length + 1)]
        cases, first = [], 0
        for index in range(self.length):
            if starts[index + 1] - starts[index] != _DAY_SECONDS:
                cases.append(When(**{f"{field}__lt": self.midnight(index)}, then=_count(field, starts, first)))
                cases.append(When(**{f"{field}__lt": self.midnight(index + 1)}, then=Value(index)))
                first = index + 1
        return Case(*cases, default=_count(field, starts, first), output_field=IntegerField())


def _count(field: str, starts: list[int], first: int) -> Expression:
    return (_Seconds(field) - starts[first]) / _DAY_SECONDS + first
