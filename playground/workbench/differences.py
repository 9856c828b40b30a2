"""What sets some settings apart from others, in the form's words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from playground.conversations.lanes import is_personal
from playground.gemini.json_types import JsonObject
from playground.rendering import displayable
from playground.workbench.forms.settings import SECTION_FIELDS, SECTIONS

_SHORT_CHARACTERS = 28


@dataclass(frozen=True)
class Difference:
    name: str
    """The form's field, or the label of something that spans several."""
    label: str
    short: str
    """A few words for a header: "Temperature 0.2"."""
    value: str


def differences(settings: Sequence[JsonObject]) -> list[list[Difference]]:
    """For each `Settings.to_json()`, the settings on which not all agree. Personal ones are never among them."""
    described = [_described(each) for each in settings]
    labels = dict.fromkeys(label for each in described for label in each)
    disputed = [label for label in labels if any(each.get(label) != described[0].get(label) for each in described)]
    names = {str(field.label): name for name, field in SECTION_FIELDS.items()}
    switches = {label for each in described for label, value in each.items() if isinstance(value, bool)}
    return [
        [
            _difference(names.get(label, label), label, each.get(label, False if label in switches else None))
            for label in disputed
        ]
        for each in described
    ]


def _described(settings: JsonObject) -> dict[str, Any]:
    shared = {name: value for name, value in settings.items() if not is_personal(name)}
    return {str(label): value for section in SECTIONS for label, value in section.described(shared)}


def _difference(name: str, label: str, value: Any) -> Difference:
    if value is None:
        text = _("not set")
    elif isinstance(value, bool):
        text = _("on") if value else _("off")
    elif isinstance(value, dict | list):
        text = displayable(json.dumps(value, ensure_ascii=False))
    else:
        text = f"{value:g}" if isinstance(value, float) else displayable(str(value))
    if name == "model":
        return Difference(name, label, text, text)
    brief = Truncator(" ".join(text[: _SHORT_CHARACTERS * 10].split())).chars(_SHORT_CHARACTERS)
    return Difference(name, label, f"{label} {brief}", text)
