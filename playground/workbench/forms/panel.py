"""The settings column: where each control stands, and what is said beside it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.forms import BooleanField, BoundField, ChoiceField
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext

from playground.connections.catalog import model_facts
from playground.gemini.facts import ModelFacts, built_in_facts
from playground.gemini.protocols import ADAPTERS
from playground.workbench.forms.sections.base import Note, Section
from playground.workbench.forms.settings import SECTIONS, SettingsForm

_DRAWN_FROM_THE_PAGE = ("connection", "model", "schema")
_untouched: dict[tuple[str, str, str, str | None], SafeString] = {}


@dataclass(frozen=True)
class Control:
    field: BoundField
    errors: list[str]
    notes: list[str]

    @property
    def widget(self) -> SafeString:
        name = self.field.name
        described_by = f"feedback-{name} help-{name}" if self.field.help_text else f"feedback-{name}"
        return self._drawn("widget", lambda: self.field.as_widget(attrs={"aria-describedby": described_by}))

    @cached_property
    def is_untouched(self) -> bool:
        """Blank, or holding one of a few fixed values, with nothing said beside it."""
        field = self.field
        if field.errors or self.errors or self.notes or field.name in _DRAWN_FROM_THE_PAGE:
            return False
        return not field.data or isinstance(field.field, BooleanField | ChoiceField)

    @property
    def untouched_html(self) -> SafeString:
        template = "workbench/settings/_drawn_control.html"
        return self._drawn("control", lambda: render_to_string(template, {"control": self}))

    def _drawn(self, part: str, draw: Callable[[], SafeString]) -> SafeString:
        """Most controls are untouched and so the same for everyone, and drawing them is most of a page's time."""
        if not self.is_untouched:
            return draw()
        key = (part, self.field.name, str(self.field.data or ""), get_language())
        if key not in _untouched:
            _untouched[key] = draw()
        return _untouched[key]


@dataclass(frozen=True)
class Group:
    section: Section
    controls: dict[str, Control]
    summary: str

    @property
    def tone(self) -> str:
        if any(control.errors for control in self.controls.values()):
            return "bad"
        return "warn" if any(control.notes for control in self.controls.values()) else ""


class Panel:
    def __init__(self, form: SettingsForm, *, is_running: bool = False, is_read_only: bool = False) -> None:
        """Until the user presses Run, having no connection yet is no error. A reader can mend none."""
        errors = {name: list(map(str, messages)) for name, messages in form.errors.items() if not is_read_only}
        if not is_running and not form.data.get("connection"):
            errors.pop("connection", None)
        self.form = form
        self.settings = form.settings()
        notes = defaultdict(list)
        for name, note in self._notes():
            notes[name].append(note)
        self.controls = {field.name: Control(field, errors.get(field.name, []), notes[field.name]) for field in form}

    @cached_property
    def facts(self) -> ModelFacts:
        connection, model = self.form.chosen_connection, self.form.cleaned_data.get("model", "")
        return model_facts(connection, model) if connection else built_in_facts(model)

    @property
    def model_line(self) -> str:
        facts, phrases = self.facts, []
        if tokens := facts.input_token_limit:
            size = f"{round(tokens / 2**20, 1):g}M" if tokens >= 10**6 else f"{max(1, round(tokens / 1024))}K"
            phrases.append(gettext("%s context") % size)
        if facts.input_price is not None and facts.output_price is not None:
            prices = {"input": _price(facts.input_price), "output": _price(facts.output_price)}
            phrases.append(gettext("%(input)s in, %(output)s out per million") % prices)
        return " · ".join(phrases) or (gettext("No facts about this id. It is sent as typed.") if facts.id else "")

    @cached_property
    def groups(self) -> dict[str, Group]:
        return {
            section.id: Group(
                section,
                {name: self.controls[name] for name in section.fields},
                section.summary(self.form, self.settings) if section.title else "",
            )
            for section in SECTIONS
        }

    def _notes(self) -> Iterator[Note]:
        unplaced = ADAPTERS[self.settings.protocol].unplaced(self.settings)
        labels = [str(label) for name in unplaced for section in SECTIONS if (label := section.label_of(name))]
        if labels:
            yield "protocol", gettext("This API has no place for: %s. That is not sent.") % ", ".join(labels)
        for section in SECTIONS:
            yield from (note for note in section.notes(self.settings, self.facts) if note[0] not in unplaced)
        yield from ((name, gettext("Not sent with this API.")) for name in unplaced)


def _price(dollars: Any) -> str:
    return f"${dollars:.0f}" if dollars % 1 == 0 else f"${dollars:.{max(2, -dollars.normalize().as_tuple().exponent)}f}"
