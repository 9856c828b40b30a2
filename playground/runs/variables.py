"""Which values a stored template was sent with: those of the first reply after it that nobody wrote by hand.

A branch's past therefore never changes, and an upstream that stores it holds the same text.
"""

from bisect import bisect_left
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import limits
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.variables import OPENING, Values, fill, filled, growth, names_in, texts_of, values_for
from playground.runs.models import Origin, Run, Turn


def templates_in(role: str, origin: str | None, content: JsonObject) -> list[str]:
    """The texts of a turn that may have places for values."""
    return [text for text in texts_of(content) if OPENING in text] if role == "user" or origin == Origin.WRITTEN else []


def templates_of(turn: Turn) -> list[str]:
    return templates_in(turn.role, None if turn.role == "user" else turn.run.origin, turn.content)


def sent_values(templates: dict[int, list[str]], branch: Sequence[int]) -> dict[int, Values]:
    """By turn, the values that its templates use. A turn that has no answer on the branch is left out."""
    turn_ids = [id for id, texts in templates.items() if texts]
    if not turn_ids:
        return {}
    answers = Run.objects.filter(pk__in=branch).exclude(origin=Origin.WRITTEN).order_by("pk")
    reply_ids = list(answers.values_list("pk", flat=True))
    answer_of = {id: reply_ids[at] for id in turn_ids if (at := bisect_left(reply_ids, id)) < len(reply_ids)}
    rows = Run.objects.filter(pk__in=answer_of.values()).values_list("pk", "settings")
    declared = {id: settings.get("variables", {}) for id, settings in rows}
    return {id: _used(templates[id], declared.get(reply_id, {})) for id, reply_id in answer_of.items()}


def filled_to_show(text: str, values: Values) -> str:
    return fill(text, _used([text], values))


def sent_instruction(settings: JsonObject) -> str:
    return filled_to_show(settings.get("system_instruction", ""), settings.get("variables", {}))


def filled_to_send(settings: Settings, history: Sequence[Message]) -> tuple[Settings, list[Message]]:
    """Raises ValidationError, before anything is filled, if the values would make too much text."""
    texts: list[tuple[str, Values]] = [(settings.system_instruction, settings.variables)]
    for message in history:
        if values := values_for(message, settings.variables):
            texts += [(text, values) for text in texts_of(message.content)]
    added = 0
    for text, values in texts:
        added += (more := growth(text, values))
        if _is_too_long(text, more):
            problem = _("With its values, a text has %(length)s characters and the limit is %(limit)s. Shorten them.")
            sizes = {"length": f"{len(text) + more:,}", "limit": f"{limits.PROMPT_CHARACTERS:,}"}
            raise ValidationError(problem, params=sizes)
        if added > limits.FILLED_CHARACTERS:
            problem = _("Values add over %(limit)s characters to this request. Shorten them, or start a conversation.")
            raise ValidationError(problem, params={"limit": f"{limits.FILLED_CHARACTERS:,}"})
    return filled(settings, history)


def _used(texts: Sequence[str], values: Values) -> Values:
    """None, if they are more than could have been sent. An import can pair any template with any values."""
    if not values or any(_is_too_long(text, growth(text, values)) for text in texts):
        return {}
    return {name: values[name] for text in texts for name in names_in(text) if name in values}


def _is_too_long(text: str, added: int) -> bool:
    return added > 0 and len(text) + added > limits.PROMPT_CHARACTERS
