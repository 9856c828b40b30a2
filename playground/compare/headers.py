"""What is said above each lane: only what sets it apart, and what is wrong with its form."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.compare.lanes import LaneView
from playground.connections.access import usable_connections
from playground.rendering import displayable
from playground.workbench.differences import Difference, differences
from playground.workbench.drafts import RADIO_DEFAULTS
from playground.workbench.forms.settings import SettingsForm


@dataclass(frozen=True)
class Header:
    lane: LaneView
    form: SettingsForm
    differences: list[Difference]

    @property
    def model(self) -> str:
        settings = self.form.settings()
        return displayable(settings.agent or settings.model)

    @property
    def errors(self) -> list[str]:
        return [
            f"{self.form.fields[name].label}: {message}" if name in self.form.fields else str(message)
            for name, messages in self.form.errors.items()
            for message in messages
        ]


def headers_of(user: User, lanes: Sequence[LaneView]) -> list[Header]:
    connections = list(usable_connections(user))
    forms = [SettingsForm(RADIO_DEFAULTS | lane.draft, user, connections) for lane in lanes]
    for form in forms:
        form.is_valid()
    found = differences([form.settings().to_json() for form in forms])
    if len({form.chosen_connection for form in forms}) > 1:
        for form, apart in zip(forms, found, strict=True):
            if connection := form.chosen_connection:
                apart.insert(0, Difference("connection", _("Connection"), connection.label, connection.label))
    return [
        Header(lane, form, [each for each in apart if each.name != "model"])
        for lane, form, apart in zip(lanes, forms, found, strict=True)
    ]
