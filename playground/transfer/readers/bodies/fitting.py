"""Shares a body out between the form's fields and Extra JSON, so that together they make that body again."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.gemini.extra import is_opaque, spelling
from playground.gemini.json_types import JsonObject, as_list, as_object, without_unset
from playground.gemini.protocols import ADAPTERS
from playground.gemini.settings import Settings
from playground.transfer.document import Document, UnreadableError
from playground.workbench.forms.filling import draft_of
from playground.workbench.forms.settings import SettingsForm

# The form has its own order for these, and the order means nothing.
_UNORDERED = {"tools", "safetysettings", "responsemodalities", "responseformat", "searchtypes"}
_NAMES_LISTED = 20


def fit_settings(document: Document, body: JsonObject, offers: Sequence[JsonObject]) -> None:
    """Add to the document's settings. `body` has no history; each offer holds settings that stand or fall together."""
    settings = document.settings
    for offer in filter(None, map(without_unset, offers)):
        if _fits(candidate := replace(settings, **offer), body):
            settings = candidate
    extra = _difference(_built(settings), body)
    document.settings = replace(settings, extra=extra or None)
    if not extra:
        return
    if errors := _form(document.settings).errors.get("extra"):
        raise UnreadableError(_("The request's settings cannot be kept as Extra JSON. %(why)s") % {"why": errors[0]})
    note = _("Extra JSON, under Advanced, holds what the form would not send as it stands: %(names)s.")
    document.note(note % {"names": ", ".join(list(_names(extra))[:_NAMES_LISTED])})


def takes_model(model: str) -> bool:
    return "model" not in _form(Settings(model=model)).errors


def _form(settings: Settings) -> SettingsForm:
    # The user matters only to an MCP server's saved headers, which no import has.
    return SettingsForm(draft_of(settings), User(), [])


def _fits(settings: Settings, body: JsonObject) -> bool:
    try:
        form = _form(settings)
    except (TypeError, AttributeError, KeyError):
        # A value of the wrong shape cannot even be typed into its field.
        return False
    if form.errors.keys() - {"connection"}:
        return False
    stored = form.settings()
    is_unaltered = _canonical(stored.to_json()) == _canonical(settings.to_json())
    return is_unaltered and not _contradicts(_built(stored), body)


def _built(settings: Settings) -> JsonObject:
    body = ADAPTERS[settings.protocol].build_request(settings, []).without_history()
    # The switch decides this, and no body means the same as false.
    return {name: value for name, value in body.items() if name != "stream"}


def _merges(name: str, built: object, wanted: object) -> bool:
    return isinstance(built, dict) and isinstance(wanted, dict) and not is_opaque(name)


def _contradicts(built: JsonObject, wanted: JsonObject) -> bool:
    """Whether Extra JSON would have to overwrite what a field shows."""
    return any(
        _contradicts(value, wanted[name])
        if _merges(name, value, wanted[name])
        else _canonical(value, name) != _canonical(wanted[name], name)
        for name, value in built.items()
        if name in wanted
    )


def _difference(built: JsonObject, wanted: JsonObject) -> JsonObject:
    extra: JsonObject = {name: None for name in built if name not in wanted and name != "model"}
    for name, value in wanted.items():
        if name in built and _merges(name, built[name], value):
            extra |= {name: inner} if (inner := _difference(built[name], value)) else {}
        elif name not in built or _canonical(built[name], name) != _canonical(value, name):
            extra[name] = value
    return extra


def _canonical(value: Any, name: str = "") -> Any:
    if isinstance(value, dict) and not is_opaque(name):
        return {key: _canonical(item, key) for key, item in value.items()}
    items = [_canonical(item) for item in as_list(value)]
    if items and spelling(name) in _UNORDERED:
        return sorted(items, key=lambda item: json.dumps(item, sort_keys=True))
    return items or value


def _names(extra: JsonObject) -> Iterator[str]:
    for name, value in extra.items():
        inner = as_object(value) if spelling(name).endswith("config") else {}
        yield from (f"{name}.{each}" for each in inner) if inner else (name,)
