"""Prometheus's text format. Every label's value is written here, so none is a user's."""

from collections import Counter
from collections.abc import Iterator, Mapping

from playground.evaluations.models import ACTIVE, PENDING, Cell
from playground.gemini.reply import Status
from playground.operations.models import Erasure
from playground.operations.monitoring import ledger
from playground.operations.monitoring.sockets import sockets_by_process
from playground.runs.models import Run
from playground.search.models import Change
from playground.webhooks.models import Delivery


def exposition() -> str:
    return "".join(f"{line}\n" for line in _lines())


def _lines() -> Iterator[str]:
    totals, sockets = ledger.totals(), sockets_by_process()
    runs = {f'{{status="{status}"}}': totals[f"runs_{status}"] for status in ledger.ENDINGS}
    tokens = {f'{{kind="{kind}"}}': totals[f"tokens_{kind}"] for kind in ledger.TOKEN_KINDS}
    queues = {
        '{queue="evaluation_cells"}': Cell.objects.filter(evaluation__state__in=ACTIVE, state__in=PENDING).count(),
        '{queue="webhook_deliveries"}': Delivery.objects.sendable().count(),
        '{queue="search_changes"}': Change.objects.count(),
        '{queue="account_erasures"}': Erasure.objects.count(),
    }
    yield from _family("runs_total", "counter", "Runs that have ended.", runs)
    yield from _family("tokens_total", "counter", "Tokens of runs that have ended.", tokens)
    yield from _family("first_token_seconds", "histogram", "Time to the first token.", _times(totals, "first_token_ms"))
    yield from _family("run_seconds", "histogram", "Time to the end of a run.", _times(totals, "total_ms"))
    yield from _family("running", "gauge", "Runs under way.", {"": Run.objects.filter(status=Status.RUNNING).count()})
    yield from _family("sockets", "gauge", "Open WebSockets.", {"": sum(sockets)})
    yield from _family("processes", "gauge", "Server processes.", {"": len(sockets)})
    yield from _family("queue_depth", "gauge", "Work that is waiting.", queues)


def _times(totals: Counter[str], name: str) -> dict[str, float]:
    return {
        **{f'_bucket{{le="{ms / 1000}"}}': totals[f"{name}_{ms}"] for ms in ledger.BUCKETS_MS},
        '_bucket{le="+Inf"}': totals[f"{name}_count"],
        "_sum": totals[f"{name}_sum"] / 1000,
        "_count": totals[f"{name}_count"],
    }


def _family(name: str, kind: str, meaning: str, samples: Mapping[str, float]) -> Iterator[str]:
    yield f"# HELP playground_{name} {meaning}"
    yield f"# TYPE playground_{name} {kind}"
    yield from (f"playground_{name}{suffix} {value}" for suffix, value in samples.items())
