from tests.access.rule import EDITORS, MEMBERS, Rule
from tests.access.rules.workbench import candidate, position, run

RULES = {
    **{f"inspector:{name}": Rule("POST", EDITORS, data=position) for name in ("preview", "preview_body", "count")},
    "inspector:estimate": Rule("POST", MEMBERS, data=position),
    **{f"inspector:{name}": Rule("GET", MEMBERS, run) for name in ("request", "request_body", "timeline", "events")},
    "inspector:event": Rule("GET", MEMBERS, candidate),
}
