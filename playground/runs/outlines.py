"""What is logged of a request's body: enough to put it together again, and to know if that has worked.

The body itself would make storage grow with the square of a conversation. Its history is in the turns, and the rest is
on the run.
"""

import hashlib
import json

from playground.gemini.json_types import JsonObject
from playground.gemini.media import reference_to
from playground.gemini.seam import Request
from playground.runs.copies import FILE_REFERENCE
from playground.runs.jobs import Job


def outline_of(request: Request, job: Job) -> JsonObject:
    usual = (job.request.replay or job.request).body
    differing = {name for name, value in request.body.items() if usual.get(name) != value} - {request.history_field}
    recorded = job.record_of(request)["body"] if differing else {}
    return {
        "order": list(request.body),
        "fields": {name: recorded[name] for name in differing},
        "items": len(request.body.get(request.history_field, ())),
        "links": [reference_to(id) | {"uri": uri} for id, uri in request.links.items()],
        "digest": history_digest(request),
    }


def history_digest(request: Request) -> str:
    """Blind to the ids and addresses of files, which a copy of the conversation changes."""
    text = FILE_REFERENCE.sub("", json.dumps(request.body.get(request.history_field)))
    for uri in request.links.values():
        text = text.replace(json.dumps(uri), '""')
    return hashlib.sha256(text.encode()).hexdigest()[:32]
