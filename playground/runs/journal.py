"""The events of runs that have not ended, as far as they are saved."""

from django.db import transaction

from playground.runs.events import Event
from playground.runs.models import EventBatch, Run


@transaction.atomic
def save_events(worker: str, unsaved: dict[int, tuple[int, list[Event]]]) -> None:
    """For each run, how many of its events are known to be saved, and the rest."""
    # A run is gone if its conversation was deleted meanwhile, and no longer ours if another process took it over.
    ours = Run.objects.select_for_update().filter(pk__in=unsaved, worker=worker).order_by("pk")
    EventBatch.objects.bulk_create(
        EventBatch(run_id=id, start=unsaved[id][0], events=unsaved[id][1]) for id in ours.values_list("pk", flat=True)
    )


def saved_events(run_id: int) -> list[Event]:
    events: list[Event] = []
    for start, batch in EventBatch.objects.filter(run=run_id).order_by("pk").values_list("start", "events"):
        events[len(events) if start is None else start :] = (Event(*event) for event in batch)
    return events
