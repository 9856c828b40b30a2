"""What a variant sends for a case."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from uuid import UUID

from playground.datasets.cell_files import file_ids
from playground.evaluations.models import Case, Variant
from playground.files.models import Attachment
from playground.gemini.extra import spelling
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.variables import filled
from playground.runs.jobs import Prompt
from playground.runs.models import Turn

_SIDE_EFFECTS = ("background", "store", "webhookconfig")


def without_side_effects(settings: Settings) -> Settings:
    """Thousands of calls must not post webhooks, stay stored at the upstream, or answer their own function calls."""
    extra = {name: value for name, value in (settings.extra or {}).items() if spelling(name) not in _SIDE_EFFECTS}
    return replace(
        settings,
        store=False if settings.protocol == "interactions" else None,
        background=None,
        webhook_uris=[],
        webhook_inbox=None,
        webhook_metadata=None,
        mock_results=None,
        mock_rounds=None,
        extra=extra or None,
    )


def stored_turns(messages: Iterable[Message]) -> list[JsonObject]:
    return [asdict(each) | {"answered_calls": sorted(each.answered_calls), "stored_id": ""} for each in messages]


def template_of(variant: Variant) -> list[Message]:
    return [Message(**turn | {"answered_calls": frozenset(turn["answered_calls"])}) for turn in variant.turns]


def settings_for(variant: Variant, case: Case) -> Settings:
    """Only the variant's own variables are filled, as another's name may be plain text here.

    A variable whose cell holds a file is left empty, as the file's name could give the answer away.
    """
    values = dict(variant.settings.get("variables", {}))
    for name, index in variant.evaluation.mapping.items():
        if name in values and index is not None:
            values[name] = cell if isinstance(cell := case.cells[index], str) else ""
    return Settings(**variant.settings | {"variables": values})


def files_for(cases: Iterable[Case]) -> dict[UUID, Attachment]:
    return Attachment.objects.in_bulk([id for case in cases for id in file_ids(case.cells)])


def with_files(template: Sequence[Message], files: Sequence[Attachment]) -> list[Message]:
    """Every file in a case's row joins the last prompt, ahead of its words."""
    *examples, last = template
    parts, results = last.content["parts"], len(last.content.get("answers", ()))
    added = Prompt(attachments=files).content()["parts"]
    return [*examples, replace(last, content=last.content | {"parts": [*parts[:results], *added, *parts[results:]]})]


def messages_for(variant: Variant, case: Case) -> list[Message]:
    """As they are sent: filled, and with the case's files."""
    found = files_for([case])
    files = [found[id] for id in file_ids(case.cells) if id in found]
    return filled(settings_for(variant, case), with_files(template_of(variant), files))[1]


def template_files(variant: Variant) -> list[Attachment]:
    """A variant's turns were stored one after another, ending with its prompt."""
    turns = Turn.objects.filter(thread=variant.evaluation.thread_id, pk__lte=variant.prompt_id).order_by("-pk")
    turn_ids = list(turns.values_list("pk", flat=True)[: len(variant.turns)])
    return list(Attachment.objects.filter(uses__turn__in=turn_ids).distinct())
