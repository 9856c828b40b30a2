"""The names that an archive is made of. They are kept for good: a change of meaning needs a new version."""

from playground.gemini.extra import secret_fields
from playground.gemini.json_types import JsonObject, as_object, parse_json
from playground.runs.copies import copied_draft

FORMAT = "gemini-playground"
VERSION = 1
HEADER: JsonObject = {"format": FORMAT, "version": VERSION}

MANIFEST = "manifest.json"
CONVERSATIONS = "conversations/"
FILES = "files/"

# Each name in an archive, with the field of a run that holds it today.
TOKENS = {"input": "input_tokens", "cached": "cached_tokens", "output": "output_tokens", "thinking": "thinking_tokens"}
MILLISECONDS = {"first_token": "first_token_ms", "first_answer": "first_answer_ms", "total": "total_ms"}
MARKS = {
    "simulated": "is_simulated",
    "background": "is_background",
    "plan": "asks_for_plan",
    "without_signatures": "drops_signatures",
}
FROM_A_MODEL = "model"
"""The origin of a reply that a request made."""


def portable_form(draft: JsonObject) -> JsonObject:
    """The fields that may enter or leave an archive. A draft is saved before the form can refuse a key in it."""
    form = copied_draft(draft)
    left_out = {"connection", "extra"} if _holds_credentials(form.get("extra", "")) else {"connection"}
    return {name: text for name, text in form.items() if text and name not in left_out}


def _holds_credentials(extra: str) -> bool:
    try:
        return bool(secret_fields(as_object(parse_json(extra))))
    except ValueError:
        return False
