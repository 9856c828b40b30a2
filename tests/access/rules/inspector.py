from playground.runs.events import Event, EventKind, pack
from playground.runs.models import EventLog
from tests.access.rule import EDITORS, MEMBERS, Rule
from tests.access.rules.workbench import position, run


def logged_event(world):
    EventLog.objects.update_or_create(run=world.run, defaults={"packed": pack([Event(0, EventKind.SENT)])})
    return [world.run.pk, 0]


RULES = {
    **{f"inspector:{name}": Rule("POST", EDITORS, data=position) for name in ("preview", "preview_body", "count")},
    "inspector:estimate": Rule("POST", MEMBERS, data=position),
    **{f"inspector:{name}": Rule("GET", MEMBERS, run) for name in ("request", "request_body", "timeline", "events")},
    "inspector:event": Rule("GET", MEMBERS, logged_event),
}
