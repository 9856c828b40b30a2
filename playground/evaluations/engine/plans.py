"""What an evaluation is made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from playground.connections.models import Connection
from playground.datasets.models import Dataset
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.prompts.models import Version
from playground.teams.models import Team


@dataclass(frozen=True)
class VariantPlan:
    label: str
    connection: Connection | None
    settings: Settings
    messages: Sequence[Message]
    """Example turns and then the last user turn, with variables unfilled."""
    files: Sequence[Attachment] = ()
    """Those that the messages refer to."""
    version: Version | None = None


@dataclass(frozen=True)
class Plan:
    name: str
    dataset: Dataset
    variants: Sequence[VariantPlan]
    """The first is the baseline."""
    mapping: dict[str, int] = field(default_factory=dict)
    checks: list[JsonObject] = field(default_factory=list)
    repeats: int = 1
    concurrency: int = 8
    cap: Decimal | None = None
    team: Team | None = None
