from playground.connections.catalog import model_facts
from playground.gemini.errors import Failure, Kind
from playground.gemini.reply import Status
from playground.runs.closing import conclude, save_ending
from playground.runs.events import Event, Progress
from playground.runs.models import Run


def settle_orphans() -> None:
    """End the runs that a killed server left behind, with all that their saved events hold."""
    for run in Run.objects.filter(status=Status.RUNNING).select_related("turn", "connection"):
        progress = Progress(run.turn.protocol)
        for events in run.batches.order_by("pk").values_list("events", flat=True):
            for event in events:
                progress.apply(Event(*event))
        facts = model_facts(run.connection, run.model) if run.connection else None
        if run.stop_requested:
            conclude(run, progress, facts, Status.STOPPED, None)
        else:
            conclude(run, progress, facts, Status.INTERRUPTED, Failure(Kind.SHUTDOWN))
        run.total_ms = progress.events[-1].at_ms if progress.events else None
        save_ending(run, progress)
