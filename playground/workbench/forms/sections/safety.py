from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.workbench.forms.sections.base import DEFAULT, Section, choice

_THRESHOLDS = [
    DEFAULT,
    ("off", _("Filter off")),
    ("block_none", _("Rate, but block nothing")),
    ("block_only_high", _("Block high risk")),
    ("block_medium_and_above", _("Block medium and high risk")),
    ("block_low_and_above", _("Block low, medium and high risk")),
]


class Safety(Section):
    id = "safety"
    title = _("Safety")
    fields = {
        "safety_harassment": choice(_("Harassment"), _THRESHOLDS),
        "safety_hate_speech": choice(_("Hate speech"), _THRESHOLDS),
        "safety_sexually_explicit": choice(_("Sexually explicit"), _THRESHOLDS),
        "safety_dangerous_content": choice(_("Dangerous content"), _THRESHOLDS),
        "safety_jailbreak": choice(_("Jailbreak"), _THRESHOLDS),
    }

    def settings(self, cleaned: JsonObject) -> JsonObject:
        return {"safety": {name.removeprefix("safety_"): cleaned[name] for name in self.fields if cleaned.get(name)}}

    def values(self, settings: Settings) -> JsonObject:
        return {f"safety_{category}": threshold for category, threshold in settings.safety.items()}

    def label_of(self, setting: str) -> Any:
        return self.title if setting == "safety" else None

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        return super().described({f"safety_{category}": value for category, value in stored.get("safety", {}).items()})
