from collections.abc import Sequence
from dataclasses import replace

from playground.gemini.errors import Kind
from playground.gemini.extra import field_of, merge, spelling
from playground.gemini.interactions.config import body_of
from playground.gemini.interactions.contents import listed
from playground.gemini.interactions.history import PROTOCOL, steps_by_turn
from playground.gemini.interactions.paths import CREATE_PATH, HEADERS
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.seam import Message, Output, Request, Secrets, UnsendableError
from playground.gemini.settings import JSON_TYPE, Settings

# Marks a turn that came in the shape of a gateway that translates to another API. Such a gateway accepts
# `previous_interaction_id` and ignores it, which would lose the history without a word.
TRANSLATED = "is_translated"


def build_request(settings: Settings, history: Sequence[Message], secrets: Secrets) -> Request:
    extra = settings.extra or {}
    extra_names = set(map(spelling, extra))
    if "input" in extra_names:
        raise UnsendableError("history-in-extra")
    body = body_of(settings, secrets)
    if settings.agent.startswith("antigravity"):
        body["environment"] = _environment(history)
    body = merge(body, extra)
    is_background = field_of(body, "background") is True
    if is_background:
        # Background work must be stored, and its id must be known before anything can cut its stream.
        body = merge(body, {"stream": None} | ({"store": None} if is_unstored(body) else {}))

    turns = steps_by_turn(history, settings.media_resolution)
    whole = Request(
        CREATE_PATH,
        body | {"input": [step for turn in turns for step in turn]},
        "input",
        _output(body),
        as_text(field_of(body, "agent") or field_of(body, "model")),
        HEADERS,
        is_streamed=field_of(body, "stream") is True,
        is_background=is_background,
        if_unknown=Kind.NO_INTERACTIONS,
    )
    last = max((at for at, message in enumerate(history) if message.role == "model"), default=None)
    if last is None or is_unstored(body) or "previousinteractionid" in extra_names:
        return whole
    new_steps = [step for turn in turns[last + 1 :] for step in turn]
    if not (turns[last] and new_steps and _can_be_built_on(history[last])):
        return whole
    chained = body | {"previous_interaction_id": history[last].stored_id, "input": new_steps}
    return replace(whole, body=chained, replay=whole)


def is_unstored(body: JsonObject) -> bool:
    return field_of(body, "store") is False


def _can_be_built_on(message: Message) -> bool:
    calls = sum(step.get("type") == "function_call" for step in listed(message.content.get("steps")))
    is_stored = bool(message.stored_id) and message.protocol == PROTOCOL and TRANSLATED not in message.content
    return is_stored and message.keeps_signatures and message.answered_calls >= set(range(calls))


def _environment(history: Sequence[Message]) -> str:
    """The agent's files live on in the environment of its last turn."""
    used = (as_text(message.content.get("environment_id")) for message in reversed(history) if message.stored_id)
    return next(filter(None, used), "remote")


def _output(body: JsonObject) -> Output:
    """Read from the merged body, since extra JSON can ask for a schema too."""
    for wanted in listed(field_of(body, "response_format")):
        if field_of(wanted, "mime_type") == JSON_TYPE:
            return Output("json", as_object(wanted.get("schema")) or None)
    return Output()
