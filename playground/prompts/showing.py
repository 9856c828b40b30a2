"""A version's parts as text, for its page and for differences."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playground.compare.json_diff import fields_of
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_text
from playground.gemini.settings import Settings
from playground.prompts.models import Version
from playground.prompts.turns import examples_and_final
from playground.rendering import displayable
from playground.workbench.differences import differences

_SHOWN_APART = ("system_instruction", "variables")
_NOTHING_SET = {"protocol": Settings.protocol}
_TEXT_AND_MEDIA = {"text", "inlineData", "fileData"}


@dataclass(frozen=True)
class ShownTurn:
    role: str
    text: str
    other_parts: str
    """Calls, results and code, as JSON."""
    files: tuple[Attachment, ...]


@dataclass(frozen=True)
class Shown:
    instruction: str
    examples: list[ShownTurn]
    final: ShownTurn | None
    variables: dict[str, str]
    settings: JsonObject

    def described_settings(self) -> list[tuple[str, str, bool]]:
        """Each one's label and value, and whether that is JSON."""
        return [
            (each.label, _indented(json.loads(each.value)), True)
            if fields_of(each.value)
            else (each.label, each.value, False)
            for each in differences([self.settings, _NOTHING_SET])[0]
        ]

    def samples(self) -> Sequence[tuple[str, str]]:
        """In a template, `variables.items` would find a variable of that name."""
        return list(self.variables.items())


def shown(version: Version) -> Shown:
    files = {str(file.pk): file for file in version.files()}
    examples, final = examples_and_final(version.turns)
    return Shown(
        displayable(version.settings.get("system_instruction", "")),
        [_shown_turn(turn, files) for turn in examples],
        _shown_turn(final, files) if final else None,
        {name: displayable(value) for name, value in version.settings.get("variables", {}).items()},
        {name: value for name, value in version.settings.items() if name not in _SHOWN_APART},
    )


def _shown_turn(turn: JsonObject, files: Mapping[str, Attachment]) -> ShownTurn:
    others = [part for part in turn["parts"] if not _TEXT_AND_MEDIA & part.keys()]
    held = tuple(files[id] for id in turn.get("files", ()) if id in files)
    return ShownTurn(turn["role"], displayable(prompt_text(turn)), _indented(others) if others else "", held)


def _indented(value: object) -> str:
    return displayable(json.dumps(value, indent=2, ensure_ascii=False))
