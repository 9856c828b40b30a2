"""Imported settings pass through the workbench's own form, so that nothing is stored which it would refuse."""

import json
from dataclasses import dataclass

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.gemini.settings import Settings
from playground.rendering import displayable
from playground.transfer.document import Note
from playground.workbench.forms.filling import draft_of
from playground.workbench.forms.sections.tools import Tools
from playground.workbench.forms.settings import SECTION_FIELDS, SettingsForm


@dataclass(frozen=True)
class Checked:
    settings: Settings
    draft: dict[str, str]
    notes: list[Note]


class SettingsChecker:
    """The files of one import mostly have the same settings, which are judged once."""

    def __init__(self, user: User) -> None:
        self._user = user
        self._known: dict[str, Checked] = {}

    def check(self, settings: Settings) -> Checked:
        key = json.dumps(settings.to_json())
        if key not in self._known:
            self._known[key] = self._check(settings)
        return self._known[key]

    def _check(self, settings: Settings) -> Checked:
        draft = {name: displayable(value) for name, value in draft_of(settings).items()}
        defaults = draft_of(Settings())
        notes: list[Note] = []
        while True:
            form = SettingsForm(draft, self._user, [])
            refused = {name: str(errors[0]) for name, errors in form.errors.items() if name in draft}
            # An option that is refused even when blank is one that its tool cannot do without.
            resets = {name if draft[name] != defaults[name] else _tool_of(name): why for name, why in refused.items()}
            resets = {name: why for name, why in resets.items() if draft[name] != defaults[name]}
            if not resets:
                return Checked(form.settings(), draft, notes)
            for name, why in resets.items():
                draft[name] = defaults[name]
                message = _("The setting “%(label)s” was left out. %(why)s")
                notes.append(Note(message % {"label": SECTION_FIELDS[name].label, "why": why}))


def _tool_of(option: str) -> str:
    return next((tool for tool, names in Tools.names_by_tool.items() if option in names), option)
