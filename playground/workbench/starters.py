"""One-click examples for the empty page. They are ordinary prompts and settings, so they work on any connection."""

import json
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

_TICKET_SCHEMA = {
    "type": "object",
    "properties": {
        "order_id": {"type": "string"},
        "summary": {"type": "string"},
        "category": {"type": "string", "enum": ["delivery", "billing", "product", "other"]},
        "priority": {"type": "integer", "minimum": 1, "maximum": 3},
        "next_steps": {"type": "array", "items": {"type": "string"}, "maxItems": 3},
    },
    "required": ["order_id", "summary", "category", "priority"],
}


@dataclass(frozen=True)
class Starter:
    icon: str
    title: str
    description: str
    values: dict[str, Any]
    image: str = ""

    @property
    def values_json(self) -> str:
        return json.dumps(self.values)


def starters() -> list[Starter]:
    ticket = _(
        "Extract the fields of this support ticket.\n\nOrder A-1001 was due on Monday and still has not arrived. "
        "The tracking page says “held at depot”. I need it by Friday for an event. Please check the delivery."
    )
    puzzle = _(
        "Solve this puzzle step by step. Three boxes are labelled Apples, Oranges and Mixed, and every label is wrong. "
        "You may take one fruit from one box without looking inside. How do you label all three correctly?"
    )
    guide = _(
        "Write a detailed guide to retrying failed API calls with exponential backoff, with headings, a table, a code "
        "example in Python and a formula."
    )
    schema = {"schema": json.dumps(_TICKET_SCHEMA, indent=2), "schema_dialect": "json", "response_type": ""}
    return [
        Starter(
            "icon-braces", _("Extract to a schema"), _("A support ticket as checked JSON"), {"prompt": ticket, **schema}
        ),
        Starter(
            "icon-image",
            _("Describe an image"),
            _("Read the trend in a chart"),
            {"prompt": _("Describe this image. What trend does the chart show?")},
            "starters/chart.png",
        ),
        Starter(
            "icon-brain",
            _("Watch it think"),
            _("A puzzle, with thought summaries"),
            {"prompt": puzzle, "include_thoughts": "on"},
        ),
        Starter("icon-file-text", _("Write a long answer"), _("Headings, a table, code and maths"), {"prompt": guide}),
    ]
