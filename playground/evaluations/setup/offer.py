"""What one user may choose from, read once for all parts of the form."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import default_connection, usable_connections
from playground.datasets.models import Dataset
from playground.prompts.access import readable_versions
from playground.prompts.models import Version
from playground.teams.access import teams_of
from playground.teams.models import WORKING_ROLES

_LISTED_VERSIONS = 500


class Offer:
    """Each dict is keyed by the value that the form posts."""

    def __init__(self, user: User) -> None:
        self.user = user
        datasets = Dataset.readable(user).select_related("team").order_by("-changed_at")
        self.datasets = {str(dataset.pk): dataset for dataset in datasets}
        self.connections = {str(connection.pk): connection for connection in usable_connections(user)}
        self.teams = {str(team.pk): team for team in teams_of(user, WORKING_ROLES).order_by("name")}
        versions = readable_versions(user).select_related("prompt__team").defer("settings", "turns")
        newest = versions.order_by("-prompt__saved_at", "prompt", "-number")[:_LISTED_VERSIONS]
        self.versions = {str(version.pk): version for version in newest}

    @cached_property
    def usual_connection(self) -> str:
        default = default_connection(self.user)
        return str(default.pk) if default else next(iter(self.connections), "")

    def load_versions(self, ids: Iterable[str]) -> None:
        """Read these in full, and offer them however old they are."""
        numbers = [id for id in ids if id.isascii() and id.isdigit() and len(id) < 18]
        chosen = readable_versions(self.user).select_related("prompt__team").filter(pk__in=numbers)
        self.versions |= {str(version.pk): version for version in chosen.prefetch_related("attachments")}

    def version_choices(self) -> list[tuple[str, Any]]:
        by_prompt = groupby(self.versions.values(), lambda version: version.prompt)
        groups = [
            (f"{prompt} · {prompt.team}" if prompt.team else str(prompt), [(str(v.pk), _named(v)) for v in versions])
            for prompt, versions in by_prompt
        ]
        return [("", _("Choose…")), *groups]

    def connection_choices(self) -> list[tuple[str, str]]:
        return [("", _("Choose…")), *((id, connection.label) for id, connection in self.connections.items())]


def _named(version: Version) -> str:
    return f"{version.label} · {version.note[:40]}" if version.note else version.label
