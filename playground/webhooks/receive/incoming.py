"""A delivery as it came, and the two things that it claims."""

import re
from dataclasses import dataclass
from typing import Self

from django.http import HttpRequest

from playground.core import limits
from playground.gemini.json_types import as_object, as_text, parse_json

_EVENT_TYPE = re.compile(r"[!-~]{1,80}")
_SUBJECT = re.compile(rf"[!-~]{{1,{limits.UPSTREAM_ID_CHARACTERS}}}")


@dataclass(frozen=True)
class Incoming:
    headers: dict[str, str]
    body: bytes
    event_type: str
    subject: str
    """`data.id`. Like the type, it is empty unless the body holds a plausible one."""

    @classmethod
    def read(cls, request: HttpRequest) -> Self:
        try:
            envelope = as_object(parse_json(request.body.decode()))
        except ValueError:
            envelope = {}
        return cls(
            headers={name.lower(): value for name, value in request.headers.items()},
            body=request.body,
            event_type=_plausible(_EVENT_TYPE, envelope.get("type")),
            subject=_plausible(_SUBJECT, as_object(envelope.get("data")).get("id")),
        )

    @property
    def names_an_interaction(self) -> bool:
        return bool(self.subject) and self.event_type.startswith("interaction.")


def _plausible(pattern: re.Pattern[str], value: object) -> str:
    text = as_text(value)
    return text if pattern.fullmatch(text) else ""
