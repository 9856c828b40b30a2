"""The settings of an archive's runs and the forms of its lanes."""

import json
import math
from functools import lru_cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject, parse_json
from playground.gemini.protocols import ADAPTERS
from playground.gemini.settings import Settings
from playground.rendering import displayable
from playground.runs.copies import copied_settings
from playground.transfer.archive.fields import Fields
from playground.transfer.archive.format import portable_form
from playground.workbench.differences import differences
from playground.workbench.drafts import SETTING_NAMES
from playground.workbench.forms.filling import draft_of

_TYPES = get_type_hints(Settings)
_LONGEST_REMEMBERED = 10_000


def checked_settings(run: Fields) -> JsonObject:
    given = run.inner("settings")
    given.get("model", str)
    settings = {name: value for name, value in given.values.items() if name in _TYPES and value is not None}
    for name, value in settings.items():
        if not _fits(value, _TYPES[name]):
            raise given.refusal(name, _("has the wrong type"))
    with run.trying("settings"):
        settings = copied_settings(settings)
        if "tools" in settings:
            settings["tools"] = [{key: tool[key] for key in tool if key != "headers"} for tool in settings["tools"]]
        text = json.dumps(settings)
        (_try_once if len(text) <= _LONGEST_REMEMBERED else _try)(text)
    return settings


def checked_form(lane: Fields) -> JsonObject:
    """A form holds whatever was typed, so any text will do."""
    given = lane.inner("form")
    with lane.trying("form"):
        form = portable_form({name: given.get(name, str, "") for name in given.values if name in SETTING_NAMES})
    return {name: typed(text) for name, text in form.items()}


def typed(text: str) -> str:
    """As a browser could have posted it: with NUL perhaps, but with no lone surrogate."""
    return "\0".join(map(displayable, text.split("\0")))


def _try(text: str) -> None:
    values = parse_json(text)
    settings = Settings(**values)
    ADAPTERS[settings.protocol].build_request(settings, [])
    differences([values, Settings().to_json()])
    draft_of(settings)


# Most replies of an archive have the same few settings.
_try_once = lru_cache(maxsize=32)(_try)


def _fits(value: object, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, each) for each in arguments)
    if origin is Literal:
        return value in arguments
    if origin is list:
        return isinstance(value, list) and all(_fits(item, arguments[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(item, arguments[1]) for item in value.values())
    if hint is float:
        return type(value) is int or (type(value) is float and math.isfinite(value))
    return hint is Any or type(value) is hint
