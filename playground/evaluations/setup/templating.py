"""What a version needs from a row."""

import json
from dataclasses import replace

from playground.evaluations.engine.plans import VariantPlan
from playground.gemini.prompts import prompt_content
from playground.gemini.seam import Message
from playground.prompts.models import Version

FINAL_TURN = "final turn"
"""The variable that stands for the whole of the last turn."""


def takes_final_turn(version: Version) -> bool:
    return not version.variable_names or not version.turns or version.turns[-1]["role"] != "user"


def needed_variables(version: Version) -> list[str]:
    return [*version.variable_names, *[FINAL_TURN] * takes_final_turn(version)]


def with_final_turn(variant: VariantPlan) -> VariantPlan:
    """A saved final turn gives way, unless it answers function calls, which cannot be left open."""
    messages = list(variant.messages)
    if messages and messages[-1].role == "user" and "answers" not in messages[-1].content:
        messages.pop()
    kept = json.dumps([message.content for message in messages])
    return replace(
        variant,
        settings=replace(variant.settings, variables=variant.settings.variables | {FINAL_TURN: ""}),
        messages=[*messages, Message("user", prompt_content("{{" + FINAL_TURN + "}}"))],
        files=[file for file in variant.files if str(file.pk) in kept],
    )
