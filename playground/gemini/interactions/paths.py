from types import MappingProxyType
from urllib.parse import quote

from playground.gemini.offsets import utf8
from playground.gemini.seam import Stored

CREATE_PATH = "interactions"
# Selects the schema with `steps` at upstreams that still know the one before it.
HEADERS = MappingProxyType({"Api-Revision": "2026-05-20"})


def stored_at(id: str, last_event_id: str = "", is_pending: bool = False, is_settled: bool = False) -> Stored | None:
    # No escape keeps an id of dots from being read as a step up the path.
    if not id.strip("."):
        return None
    path = f"{CREATE_PATH}/{quote(utf8(id), safe='')}"
    cursor = last_event_id and f"&last_event_id={quote(utf8(last_event_id), safe='')}"
    return Stored(id, path, f"{path}/cancel", f"{path}?stream=true{cursor}", HEADERS, is_pending, is_settled)
