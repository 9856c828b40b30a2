"""A request as it will go out or went out, with no secret in it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.connections.models import Auth, Version
from playground.core.addresses import GOOGLE_URL
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.media import encode_body, referenced_id
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Request
from playground.inspector.placeholders import Placeholder, with_placeholders
from playground.inspector.planning import Plan, plan
from playground.inspector.privacy import Reader, RunReader
from playground.inspector.rebuilding import Rebuilder, events_of, outlines_in
from playground.runs.copies import REMOVED
from playground.runs.events import EventKind
from playground.runs.models import Run

_URL = re.compile(r"(.+)/([^/]+)/(?:models/[^/]+|interactions[^/]*)")


@dataclass(frozen=True)
class Outgoing:
    base_url: str
    version: str
    is_bearer: bool
    protocol: str
    request: Request
    """Its media are references to `files`."""
    files: dict[str, Attachment]
    placeholders: Sequence[Placeholder] = ()
    notes: Sequence[str] = ()
    """Sentences on how it may differ from the real one."""
    has_address: bool = True
    """If not, Google's stands in for one that the reader may not see."""

    @property
    def url(self) -> str:
        return f"{self.base_url}/{self.version}/{self.request.path}"

    def encoded(self) -> bytes:
        """The body with its media, serialised as a run does it."""
        media = ADAPTERS[self.protocol].media_in(self.request.body)
        holders = (holder for holder, _type in media if referenced_id(holder) in self.files)
        return encode_body(self.request.body, holders, lambda id: self.files[id].read())


def planned(http_request: SignedInRequest, *, standalone: bool = False) -> Outgoing:
    """What Run would send for the posted form. Raises ValidationError."""
    return outgoing_of(plan(http_request), standalone=standalone)


def outgoing_of(planned: Plan, *, standalone: bool = False) -> Outgoing:
    job, notes = planned.job, list(planned.notes)
    request = replace(job.request.replay or job.request if standalone else job.request, replay=None)
    hidden = replace(request, body=request.body | job.record_of(request)["body"])
    shown = Reader(job.user, planned.after.thread_id if planned.after else None).request(hidden)
    if shown.body != hidden.body:
        notes.append(_("Ids and Search Suggestions from a teammate's replies are sent, but not shown."))
    body, placeholders = with_placeholders(shown.body)
    endpoint, request = job.endpoint, replace(shown, body=body)
    return Outgoing(
        endpoint.base_url,
        endpoint.version,
        endpoint.bearer,
        job.settings.protocol,
        request,
        job.files,
        placeholders,
        notes,
    )


def sent(user: User, run: Run, *, standalone: bool = False, number: int = 1) -> Outgoing:
    """The run's first request, or its `number`th. The caller has checked that the user may read the run.

    Raises ValidationError if it made none.
    """
    if run.origin:
        raise ValidationError(_("No request made this reply: it was %(how)s.") % {"how": run.get_origin_display()})
    reader, rebuilder = RunReader(user, run), Rebuilder(run)
    events = [reader.event(event) for event in events_of(run) if event.kind == EventKind.SENT]
    outline = next(iter(outlines_in(events)[number - 1 :]), None)
    request, is_exact = rebuilder.as_sent(outline)
    if standalone:
        request = rebuilder.whole()
    shown = reader.request(request)
    call: JsonObject = json.loads(events[0].text or "{}") if events else {}
    address = _URL.fullmatch(run.request["url"]) if reader.sees_address else None
    notes = _doubts(is_exact, has_gone_out=bool(events))
    is_incomplete = outline and not standalone and _has_gaps(request, outline)
    if shown.body != request.body or is_incomplete:
        notes.append(_("Upstream ids, webhook settings and Search Suggestions of others, or of a fork, are left out."))
    if not address:
        notes.append(_("The connection's address is not yours to see."))
    base_url, version = address.groups() if address else (GOOGLE_URL, Version.V1BETA.value)
    body, placeholders = with_placeholders(shown.body)
    is_bearer = bool(address) and ("Authorization" in call["headers"] if call else _is_bearer_now(run))
    request = replace(shown, body=body, path=call.get("path", shown.path))
    return Outgoing(
        base_url, version, is_bearer, run.turn.protocol, request, rebuilder.files, placeholders, notes, bool(address)
    )


def _has_gaps(request: Request, outline: JsonObject) -> bool:
    values = [*outline["fields"].values(), *request.links.values()]
    return len(request.body) < len(outline["order"]) or REMOVED in values


def _is_bearer_now(run: Run) -> bool:
    return run.connection is not None and run.connection.auth == Auth.BEARER


def _doubts(is_exact: bool | None, has_gone_out: bool) -> list[str]:
    if not has_gone_out:
        return [_("The log does not show that this request went out.")]
    if is_exact is None:
        return [_("This run's log has no checksum of its history, so the history shown may not be what was sent.")]
    if not is_exact:
        return [_("The history shown is not exactly what was sent: it no longer matches the checksum in the log.")]
    return []
