"""One step as the browser gets it: its final HTML and, for a stored reply, the patches that lead up to that."""

import json
import logging
import threading
import zlib
from typing import Any

from django.core.cache import cache
from django.http import Http404, HttpResponse
from django.utils import translation

from playground.presenting.replays import replay_of
from playground.runs.audiences import Audience
from playground.runs.branches import files_of
from playground.runs.events import unpack
from playground.runs.models import EventLog, Run
from playground.runs.scene import render_text_safely
from playground.runs.transcript import Entry, entries_of

logger = logging.getLogger(__name__)

KEPT_SECONDS = 3600
# A whole audience asks for a step in the same instant. One request draws it and the others wait for that.
_drawing = threading.Lock()


def step_response(branch: list[int], turn_id: int, audience: Audience) -> HttpResponse:
    if turn_id not in branch:
        raise Http404
    # The turn after a reply may hold the results of its calls.
    turn_ids = branch[branch.index(turn_id) :][:2]
    key = f"step.{turn_id}.{turn_ids[-1]}.{audience.key}"
    if (packed := cache.get(key)) is None:
        with _drawing, translation.override(audience.language):
            if (packed := cache.get(key)) is None:
                entry, step = _step(turn_ids, branch, audience)
                packed = zlib.compress(json.dumps(step, separators=(",", ":")).encode(), 1)
                # A template's values depend on the rest of the branch, which the key does not name.
                if not (step["is_running"] or entry.template):
                    cache.set(key, packed, KEPT_SECONDS)
    return HttpResponse(zlib.decompress(packed), content_type="application/json")


def _step(turn_ids: list[int], branch: list[int], audience: Audience) -> tuple[Entry, dict[str, Any]]:
    # Read first: a run that ends meanwhile is then only taken for a running one, which is not kept.
    run = Run.objects.select_related("turn").defer("settings", "request").filter(pk=turn_ids[0]).first()
    entry = entries_of(turn_ids, lambda _run: audience, whole_branch=lambda: branch)[0]
    return entry, {
        "html": entry.reply or render_text_safely("presenting/_prompt.html", {"entry": entry}),
        "is_reply": run is not None,
        "is_running": bool(run and run.is_running),
        "replay": _replay(run, audience) if run and not (run.is_running or run.origin) else None,
    }


def _replay(run: Run, audience: Audience) -> dict[str, Any] | None:
    if (log := EventLog.objects.filter(pk=run.pk).first()) is None:
        return None
    try:
        return vars(replay_of(run, unpack(bytes(log.packed)), files_of([run.pk])[run.pk], audience))
    except Exception:
        # The show goes on with the stored reply.
        logger.exception("Run %s could not be replayed", run.pk)
        return None
