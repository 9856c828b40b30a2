"""The ledger's totals. They cost a run nothing, are the same from every process, and outlive a restart."""

from collections import Counter

from django.core.cache import cache
from django.db.models import Count, Max, Min, Q, QuerySet, Sum

from playground.gemini.reply import Status
from playground.runs.models import Spending

TOKEN_KINDS = ("input", "cached", "output", "thinking")
TIMINGS = ("first_token_ms", "total_ms")
BUCKETS_MS = (100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
ENDINGS = [status.value for status in Status if status != Status.RUNNING]
# Among the newest ids, a transaction that is still open may yet add a row.
UNSETTLED_ROWS = 1000
_KEY = "metrics.ledger"


def totals() -> Counter[str]:
    """What can no longer change is added up once and cached, so a scrape reads only the end of the ledger."""
    up_to, settled = cache.get(_KEY, (0, Counter()))
    newer = Spending.objects.filter(pk__gt=up_to)
    edges = newer.aggregate(last=Max("pk", default=0), held=Min("pk", filter=Q(status=Status.RUNNING)))
    edge = min(edges["last"] - UNSETTLED_ROWS, (edges["held"] or edges["last"]) - 1)
    if edge > up_to:
        up_to, settled = edge, settled + _added_up(newer.filter(pk__lte=edge))
        cache.set(_KEY, (up_to, settled), timeout=None)
    return _added_up(Spending.objects.filter(pk__gt=up_to)) + Counter(settled)


def _added_up(rows: QuerySet[Spending]) -> Counter[str]:
    sums = {
        **{f"runs_{status}": Count("pk", filter=Q(status=status)) for status in ENDINGS},
        **{f"tokens_{kind}": Sum(f"{kind}_tokens", default=0) for kind in TOKEN_KINDS},
        **{f"{name}_sum": Sum(name, default=0) for name in TIMINGS},
        **{f"{name}_count": Count(name) for name in TIMINGS},
        **{f"{name}_{ms}": Count("pk", filter=Q((f"{name}__lte", ms))) for name in TIMINGS for ms in BUCKETS_MS},
    }
    return Counter(rows.exclude(status=Status.RUNNING).aggregate(**sums))
