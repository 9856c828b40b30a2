from playground.runs.events import Event
from playground.runs.journal import save_events, saved_events
from playground.runs.models import EventBatch, Run, Thread, Turn


def test_a_batch_that_is_saved_again_is_read_once(owner):
    turn = Turn.objects.create(thread=Thread.objects.create(), role="model")
    run = Run.objects.create(turn=turn, user=owner, settings={}, request={}, worker="here")
    events = [Event(at, "received", "{}") for at in range(4)]
    # As earlier releases stored them, without a start.
    EventBatch.objects.create(run=run, events=events[:1])
    save_events("here", {run.pk: (1, events[1:2])})
    save_events("here", {run.pk: (1, events[1:3])})
    save_events("here", {run.pk: (3, events[3:])})

    assert saved_events(run.pk) == events
