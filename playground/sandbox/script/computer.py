"""Computer use: a fixed row of actions, each waiting for a screenshot of the one before."""

import json
from typing import Any

from playground.sandbox.errors import Refusal
from playground.sandbox.script.question import Computer, Question, Result

Action = tuple[str, dict[str, Any]]

OPENINGS: dict[str, Action] = {
    "browser": ("open_web_browser", {}),
    "mobile": ("open_app", {"app_name": "Browser"}),
    "desktop": ("hover_at", {"x": 500, "y": 500}),
}
CONFIRMED_ACTION = "click_at"
SAFETY_DECISION = {
    "decision": "require_confirmation",
    "explanation": "Simulated: this click would submit a form, so it needs your confirmation.",
}
TYPED_CHARACTERS = 60


def next_action(question: Question, computer: Computer) -> Action | None:
    """None when the row is finished, or an action has failed."""
    actions = [
        OPENINGS[computer.environment],
        ("type_text_at", {"x": 500, "y": 320, "text": question.text[:TYPED_CHARACTERS], "press_enter": False}),
        (CONFIRMED_ACTION, {"x": 640, "y": 410, "safety_decision": SAFETY_DECISION}),
    ]
    allowed = {name: arguments for name, arguments in actions if name not in computer.excluded}
    if any(result.failed for result in question.results):
        return None
    for result in question.results:
        if result.name in allowed:
            _check_result(result, computer)
    done = {name for names in question.rounds for name in names}
    return next((action for action in allowed.items() if action[0] not in done), None)


def _fields(value: Any) -> dict[str, Any]:
    """Beside a screenshot, Interactions carries a result's fields as JSON text."""
    try:
        fields = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


def _check_result(result: Result, computer: Computer) -> None:
    fields = _fields(result.value)
    if computer.environment == "browser" and not (fields.get("url") or fields.get("current_url")):
        raise Refusal(
            "Computer Use requires the function response to contain the URL of the web page in the field 'url' or "
            f"'current_url'. The response to {result.name} has neither."
        )
    if not any(attachment.mime_type.startswith("image/") for attachment in result.attachments):
        raise Refusal(f"Computer Use requires a screenshot in the function response to {result.name}.")
    if result.name == CONFIRMED_ACTION and fields.get("safety_acknowledgement") not in (True, "true"):
        raise Refusal(
            f"The safety decision for {result.name} must be acknowledged with safety_acknowledgement in its function "
            "response."
        )
