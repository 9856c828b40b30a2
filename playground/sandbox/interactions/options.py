"""The options of a directive that only Interactions has. They are taken out before the shared ones are read."""

import re
from dataclasses import dataclass

from playground.sandbox.script.directive import MAX_DIRECTIVE_LENGTH, OPENING, bad_directive

STATUSES = ("completed", "incomplete", "failed", "cancelled", "budget_exceeded", "idle", "queued", "in_progress")
CHOICES = {"resume": ("refuse", "replay", "timeout"), "status": STATUSES, "expire": ("",)}
OPTION = re.compile(rf"\b({'|'.join(CHOICES)})\b(?:\s*=\s*(\w*))?,?", re.IGNORECASE)


@dataclass(frozen=True)
class Options:
    resume: str = ""
    status: str = ""
    expire: bool = False


def split_options(text: str) -> tuple[str, Options]:
    opening = OPENING.search(text)
    end = text.find("]", opening.end(), opening.end() + MAX_DIRECTIVE_LENGTH) if opening else -1
    if not opening or end < 0:
        return text, Options()
    inside = text[opening.end() : end]
    given = dict(OPTION.findall(inside.lower()))
    for name, value in given.items():
        if value not in CHOICES[name]:
            allowed = ", ".join(CHOICES[name])
            raise bad_directive(f"{name} must be {f'one of {allowed}' if allowed else 'written alone, with no value'}")
    options = Options(given.get("resume", ""), given.get("status", ""), "expire" in given)
    return text[: opening.end()] + OPTION.sub("", inside) + text[end:], options
