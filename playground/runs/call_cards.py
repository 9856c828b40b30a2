"""Function calls as cards, each with the result that it got."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.media import reference_to
from playground.gemini.prompts import Result
from playground.gemini.reply import Call, Reply, Status
from playground.runs.call_checks import own_arguments, safety_decision, verdict_key
from playground.runs.models import Run
from playground.runs.scene import Scene, Spot, json_html, render_text_safely
from playground.schemas.verdict import Verdict

INLINE_CHARACTERS = 200


@dataclass(frozen=True)
class AnsweredScene(Scene):
    """A reply that the conversation has gone on from. A call without a result here was dropped."""

    results: Sequence[Result] = ()
    result_files: Mapping[str, Attachment] = field(default_factory=dict)
    is_mocked: bool = False


def waiting_calls(run: Run, reply: Reply) -> list[Call]:
    return reply.leading.calls if reply.leading and run.status == Status.NEEDS_ACTION else []


def signature(call: Call) -> SafeString:
    arguments = own_arguments(call)
    listed = "…"
    if _is_short(arguments) and not call.unreadable_arguments:
        listed = format_html_join(", ", "{}: {}", ((name, _inline(value)) for name, value in arguments.items()))
    return format_html("<strong>{}</strong>({})", call.name, listed)


def render_call(scene: Scene, spot: Spot, call: Call) -> SafeString:
    """One element whose id is `spot.block_id`."""
    position = sum(isinstance(block, Call) for block in spot.candidate.blocks[: spot.position])
    verdict = {} if scene.is_running else (scene.run.verdicts or {}).get(verdict_key(spot.candidate, position), {})
    arguments = own_arguments(call)
    context: JsonObject = {
        "spot": spot,
        "call": call,
        "is_linked": scene.audience.is_link,
        "signature": signature(call),
        "folded_arguments": "" if _is_short(arguments) else json_html(arguments),
        "outcome": verdict.get("outcome"),
        "verdict": Verdict.from_json(verdict) if "violations" in verdict else None,
        "decision": safety_decision(call),
    }
    if isinstance(scene, AnsweredScene) and spot.candidate is scene.reply.leading:
        result = next((result for result in scene.results if result.position == position), None)
        context |= _result_context(scene, result) if result else {"is_dropped": True}
    return render_text_safely("runs/_call.html", context)


def render_pending_calls(scene: Scene) -> str:
    """The place of the form for results. It is fetched by the page, as mocks may have answered meanwhile."""
    if isinstance(scene, AnsweredScene) or scene.audience.is_link or not waiting_calls(scene.run, scene.reply):
        return ""
    return render_text_safely("runs/_call_results.html", {"run": scene.run})


def _result_context(scene: AnsweredScene, result: Result) -> JsonObject:
    references = [part["inlineData"]["data"] for part in result.image_parts]
    is_short = _is_short(result.response)
    return {
        "result": _inline(result.response) if is_short else json_html(result.response),
        "result_is_short": is_short,
        "is_error": "error" in result.response,
        "is_mocked": scene.is_mocked,
        "images": [file for id, file in scene.result_files.items() if reference_to(id) in references],
    }


def _is_short(value: JsonObject) -> bool:
    return len(json.dumps(value, ensure_ascii=False)) <= INLINE_CHARACTERS


def _inline(value: Any) -> SafeString:
    """JSON on one line, in the tags that `render_json` colours with."""
    if isinstance(value, dict):
        members = ((json.dumps(key, ensure_ascii=False), _inline(member)) for key, member in value.items())
        return format_html("{{{}}}", format_html_join(", ", "<b>{}</b>: {}", members))
    if isinstance(value, list):
        return format_html("[{}]", format_html_join(", ", "{}", ((_inline(item),) for item in value)))
    return format_html(
        "<u>{}</u>" if isinstance(value, str) else "<var>{}</var>", json.dumps(value, ensure_ascii=False)
    )
