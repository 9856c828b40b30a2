"""What changed between two versions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest

from django.utils.translation import gettext as _

from playground.compare.json_diff import Change, fields_of, json_diff
from playground.compare.word_diff import WordDiff, word_diff
from playground.core import limits
from playground.files.models import Attachment
from playground.prompts.models import Version
from playground.prompts.showing import ShownTurn, shown
from playground.workbench.differences import differences

_NO_TURN = ShownTurn("", "", "", ())


@dataclass(frozen=True)
class Section:
    title: str
    words: WordDiff | None = None
    changes: list[Change] = field(default_factory=list)
    """By path, where the text is JSON."""
    values: list[Change] = field(default_factory=list)
    """By name."""
    removed_files: list[Attachment] = field(default_factory=list)
    added_files: list[Attachment] = field(default_factory=list)

    @property
    def first_changes(self) -> list[Change]:
        return self.changes[: limits.DIFF_FIELDS]


def sections_between(before: Version, after: Version) -> list[Section]:
    old, new = shown(before), shown(after)
    sections = [
        *_texts(_("System instruction"), old.instruction, new.instruction),
        *_examples(old.examples, new.examples),
        *_turns(_("Final turn"), old.final or _NO_TURN, new.final or _NO_TURN),
    ]
    if samples := json_diff(_quoted(old.variables), _quoted(new.variables)):
        sections.append(Section(_("Variables"), values=samples))
    plain = []
    for was, now in zip(*differences([old.settings, new.settings]), strict=True):
        was_fields, now_fields = fields_of(was.value), fields_of(now.value)
        if was_fields or now_fields:
            sections.append(Section(was.label, changes=json_diff(was_fields or {}, now_fields or {})))
        else:
            plain.append(Change(was.label, was.value, now.value))
    return [*sections, Section(_("Settings"), values=plain)] if plain else sections


def _quoted(values: dict[str, str]) -> dict[str, str]:
    """So that an empty value differs from an absent one."""
    return {name: f"“{value}”" for name, value in values.items()}


def _examples(old: list[ShownTurn], new: list[ShownTurn]) -> Iterator[Section]:
    """An example that is put in does not make those after it differ."""
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        for offset, (was, now) in enumerate(zip_longest(old[old_start:old_end], new[new_start:new_end])):
            title = (
                _("Example turn %(number)d: user")
                if (now or was).role == "user"
                else _("Example turn %(number)d: model")
            )
            number = (new_start if now else old_start) + offset + 1
            yield from _turns(title % {"number": number}, was or _NO_TURN, now or _NO_TURN)


def _turns(title: str, was: ShownTurn, now: ShownTurn) -> Iterator[Section]:
    yield from _texts(title, was.text, now.text)
    yield from _texts(_("%(turn)s, calls and results") % {"turn": title}, was.other_parts, now.other_parts)
    if was.files != now.files:
        removed = [file for file in was.files if file not in now.files]
        added = [file for file in now.files if file not in was.files]
        yield Section(_("%(turn)s, files") % {"turn": title}, removed_files=removed, added_files=added)


def _texts(title: str, was: str, now: str) -> Iterator[Section]:
    if was == now:
        return
    if (was_fields := fields_of(was)) and (now_fields := fields_of(now)):
        yield Section(title, changes=json_diff(was_fields, now_fields))
    else:
        yield Section(title, word_diff(was, now))
