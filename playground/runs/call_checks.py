"""How each function call of a reply stands against what its run declared."""

import asyncio
import json

from playground.gemini.json_types import JsonObject, as_object, as_objects
from playground.gemini.reply import Call, Candidate
from playground.gemini.settings import Settings
from playground.schemas.declarations import parameters_of, unwrap
from playground.schemas.verdict import judge

_NO_PARAMETERS = {"type": "object", "additionalProperties": False}


def verdict_key(candidate: Candidate, position: int) -> str:
    return f"call-{candidate.index}-{position}"


def declaration_of(settings: Settings, call: Call) -> JsonObject | None:
    from_extra = as_objects(list(unwrap(as_object(settings.extra).get("tools"))))
    return next((each for each in (*from_extra, *settings.functions) if each.get("name") == call.name), None)


def computer_of(settings: Settings, call: Call) -> JsonObject | None:
    """The computer use tool, if this call is one of its actions. Those are never declared."""
    tool = next((tool for tool in settings.tools if tool.get("type") == "computer_use"), None)
    return None if declaration_of(settings, call) else tool


def safety_decision(call: Call) -> JsonObject:
    """Not empty if the upstream wants a person to agree before the action is carried out."""
    decision = as_object(call.arguments.get("safety_decision"))
    return decision if str(decision.get("decision")).lower() == "require_confirmation" else {}


def own_arguments(call: Call) -> JsonObject:
    """Without a request for confirmation, which the upstream adds."""
    added = "safety_decision" if safety_decision(call) else None
    return {name: value for name, value in call.arguments.items() if name != added}


async def judge_calls(settings: Settings, candidate: Candidate) -> dict[str, JsonObject]:
    """For each call a `Verdict` as JSON, or only an `outcome`: unreadable, action or undeclared."""
    verdicts = await asyncio.gather(*(_judge_call(settings, call) for call in candidate.calls))
    return {verdict_key(candidate, position): verdict for position, verdict in enumerate(verdicts)}


async def _judge_call(settings: Settings, call: Call) -> JsonObject:
    if call.unreadable_arguments:
        return {"outcome": "unreadable"}
    if (declaration := declaration_of(settings, call)) is None:
        return {"outcome": "action" if computer_of(settings, call) else "undeclared"}
    schema, dialect = parameters_of(declaration)
    return (await judge(json.dumps(own_arguments(call)), as_object(schema) or _NO_PARAMETERS, dialect)).to_json()
