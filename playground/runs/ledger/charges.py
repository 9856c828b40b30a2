"""What a run that has ended is charged: what the upstream reported, and an estimate of what it did not."""

from itertools import pairwise

from playground.gemini.errors import Kind
from playground.gemini.estimates import estimate_output_tokens, estimate_tokens
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage
from playground.gemini.variables import filled
from playground.runs.branches import history_up_to
from playground.runs.events import ASIDES, EventKind, Progress
from playground.runs.ledger.reserving import USUAL_OUTPUT_LIMIT, sizes_of
from playground.runs.models import Run, Spending, Turn

# Thinking is billed and not shown, so the wait for the first answer stands in for it.
THINKING_TOKENS_PER_SECOND = 200
_LEFT_AT_WORK = (Kind.NOT_CANCELLED, Kind.GONE)


def charged_usages(run: Run, progress: Progress) -> tuple[list[Usage], bool]:
    """One for each request that is billed, and whether the last of them is an estimate."""
    usages = progress.fold.usages()
    reported = [usage for usage in usages if usage.billed_output]
    if not _has_unreported_work(run, progress, usages, len(reported)):
        return usages, False
    input_tokens = usages[-1].input if usages else 0
    output = max(0, _written(run, progress) - sum(usage.billed_output for usage in reported))
    return [*reported, Usage(input=input_tokens or _input_tokens(run), output=output)], True


def _has_unreported_work(run: Run, progress: Progress, usages: list[Usage], reported: int) -> bool:
    has_output, failure = bool(progress.fold.reply.size), run.failure and run.failure["kind"]
    if run.status in (Status.STOPPED, Status.INTERRUPTED) or failure == Kind.TIMEOUT:
        if not progress.events:
            # A crash can come before any event is saved.
            return run.status == Status.INTERRUPTED
        kinds = [*(event.kind for event in progress.events if event.kind not in ASIDES), None]
        taken = sum(kind == EventKind.SENT and after != EventKind.REFUSED for kind, after in pairwise(kinds))
        # A call that times out or is cut before its first byte is logged as refused, though the model may have worked.
        return max(taken, failure in (Kind.TIMEOUT, Kind.CUT)) > reported
    return not reported and (has_output or (not usages and run.status in (Status.COMPLETE, Status.TRUNCATED)))


def _written(run: Run, progress: Progress) -> int:
    seen, most = estimate_output_tokens(progress.fold.reply), run.output_allowance or USUAL_OUTPUT_LIMIT
    if run.is_background and run.failure and run.failure["kind"] in _LEFT_AT_WORK:
        return max(seen, most)
    waited_ms = (run.total_ms or 0) if run.first_answer_ms is None else run.first_answer_ms
    return max(seen, min(most, seen + waited_ms * THINKING_TOKENS_PER_SECOND // 1000))


def _input_tokens(run: Run) -> int:
    if reserved := Spending.objects.filter(run_id=run.pk).first():
        return reserved.input_tokens
    # Worked out only now, so that starting a run without a budget costs nothing for it.
    history, files = history_up_to(Turn.objects.filter(children=run.pk).first(), None, "")
    _settings, history = filled(Settings(variables=run.settings.get("variables", {})), history)
    return estimate_tokens([run.request.get("body"), *(message.content for message in history)], sizes_of(files))
