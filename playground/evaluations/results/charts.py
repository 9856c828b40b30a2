"""The shapes in a variant's charts. All variants share their scales, so that they can be compared by eye."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from playground.evaluations.results.summary import Summary
from playground.runs.templatetags.figures import count, duration

BARS = 24


@dataclass(frozen=True)
class Charted:
    summary: Summary
    rate: SafeString | None
    times: SafeString
    """In a box `BARS` wide and 100 high. The last bar also has all that took longer."""
    longest_ms: int


def charted(summaries: Sequence[Summary]) -> list[Charted]:
    step = ceil(max([1, *(time for each in summaries for time in each.latency)]) / BARS)
    return [Charted(each, _rate(each, summaries[0]), _times(each.times, step), step * BARS) for each in summaries]


def _rate(summary: Summary, baseline: Summary) -> SafeString | None:
    if summary.rate is None or summary.interval is None:
        return None
    low, high = summary.interval
    marks = [] if summary is baseline or baseline.rate is None else [[f"{baseline.rate:.2%}"]]
    return format_html(
        '<rect class="track" y="7" width="100%" height="2"/>'
        '<rect class="interval" x="{}" y="3" width="{}" height="10" rx="3"/>{}<circle cx="{}" cy="8" r="4"/>',
        f"{low:.2%}",
        f"{high - low:.2%}",
        format_html_join("", '<line x1="{0}" x2="{0}" y1="0" y2="16"/>', marks),
        f"{summary.rate:.2%}",
    )


def _times(ordered: Sequence[int], step: int) -> SafeString:
    edges = [*(bisect_left(ordered, bar * step) for bar in range(BARS)), len(ordered)]
    sizes = {bar: end - start for bar, (start, end) in enumerate(pairwise(edges)) if end > start}
    heights = {bar: max(3, round(100 * size / max(sizes.values()))) for bar, size in sizes.items()}
    return format_html_join(
        "",
        '<rect x="{}.1" y="{}" width="0.8" height="{}"><title>≥ {}: {}</title></rect>',
        ((bar, 100 - high, high, duration(bar * step), count(sizes[bar])) for bar, high in heights.items()),
    )
