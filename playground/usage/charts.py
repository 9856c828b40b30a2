"""A bar for each day."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from playground.runs.templatetags.figures import count, dollars, duration
from playground.usage.totals import Totals


@dataclass(frozen=True)
class Chart:
    title: str
    headline: str
    highest: str
    bars: SafeString
    """In a box as wide as the days are many, and 100 high."""


def charts_of(days: Sequence[date], by_day: Mapping[date, Totals], whole: Totals) -> list[Chart]:
    names = {day: date_format(day, "MONTH_DAY_FORMAT") for day in by_day}

    def chart(title: str, figure: str, words: Callable[[Any], str]) -> Chart:
        values = {day: value for day, totals in by_day.items() if (value := getattr(totals, figure))}
        top, total = max(values.values(), default=0), getattr(whole, figure)
        heights = {day: max(1, round(100 * value / top)) for day, value in values.items()}
        bars = format_html_join(
            "",
            '<rect x="{}.1" y="{}" width="0.8" height="{}"><title>{}: {}</title></rect>',
            (((day - days[0]).days, 100 - high, high, names[day], words(values[day])) for day, high in heights.items()),
        )
        return Chart(title, "–" if total is None else words(total), words(top) if top else "", bars)

    return [
        chart(_("Runs"), "runs", count),
        chart(_("Tokens"), "tokens", count),
        chart(_("Estimated cost"), "cost", dollars),
        chart(_("Mean time to first token"), "first_token_ms", duration),
    ]
