"""The part of a run's settings that a stranger may drive."""

import json
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from playground.conversations.mocks import DEFAULT_ROUNDS
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.rendering import displayable
from playground.runs.variables import sent_instruction
from playground.visitors.models import Trial

# A setting that is not named here never reaches a visitor's run.
_KEPT = (
    *("model", "protocol", "stream", "temperature", "top_p", "top_k", "stop_sequences", "seed"),
    *("presence_penalty", "frequency_penalty", "response_logprobs", "logprobs", "media_resolution", "civic_answers"),
    *("thinking_level", "thinking_budget", "include_thoughts", "response_type", "schema", "schema_dialect", "safety"),
    *("service_tier", "aspect_ratio", "image_size", "image_type", "voice", "speakers", "speech_language"),
)
_MEASURED_IN_TOKENS = ("text", "image", "audio")


@dataclass(frozen=True)
class Fixed:
    settings: Settings
    mock_results: JsonObject
    """Apart from the settings, so that nothing answers a visitor's calls without counting the round."""
    mock_rounds: int
    dropped: list[str]

    def listed(self) -> list[tuple[str, str]]:
        """For the owner to read. The output limit is shown with the other limits."""
        shown = replace(self.settings, max_output_tokens=None, mock_results=self.mock_results or None).to_json()
        return [
            (name.replace("_", " "), displayable(value if isinstance(value, str) else _as_json(value)))
            for name, value in shown.items()
            if name != "schema_dialect" or "schema" in shown
        ]


def fix(trial: Trial) -> Fixed:
    source = Settings(**trial.source_settings)
    rounds = DEFAULT_ROUNDS if source.mock_rounds is None else source.mock_rounds
    saved = (source.mock_results or {}) if rounds else {}
    functions = [each for each in source.functions if each.get("name") in saved]
    results = {each["name"]: saved[each["name"]] for each in functions}
    settings = replace(
        Settings(**{name: getattr(source, name) for name in _KEPT}),
        # Filled here, and with no variables declared, so that a visitor's {{name}} stays as typed.
        system_instruction=sent_instruction(trial.source_settings),
        max_output_tokens=trial.output_tokens,
        response_modalities=[name for name in source.response_modalities if name in _MEASURED_IN_TOKENS],
        store=False if source.protocol == "interactions" else None,
        functions=functions,
        calling_mode=source.calling_mode if functions else "",
        allowed_functions=[name for name in source.allowed_functions if name in results],
    )
    return Fixed(settings, results, rounds, _dropped(source, settings))


def _dropped(source: Settings, kept: Settings) -> list[str]:
    unanswered = [str(each.get("name")) for each in source.functions if each not in kept.functions]
    tools = dict.fromkeys(str(tool.get("type")) for tool in source.tools)
    outputs = [name for name in source.response_modalities if name not in kept.response_modalities]
    candidates = [
        (source.agent, _("The agent %s. Its work has no output limit, so the model answers instead.") % source.agent),
        (source.background, _("Running in the background.")),
        (kept.store is False and source.store is not False, _("Storing interactions at the service.")),
        (source.webhook_uris or source.webhook_inbox or source.webhook_metadata, _("The webhook settings.")),
        ((source.candidate_count or 1) > 1, _("Several candidates. Visitors get one.")),
        (tools, _("Built-in tools, which reach your data or spend past the limits: %s.") % ", ".join(tools)),
        (unanswered, _("Functions that no mock result answers: %s.") % ", ".join(unanswered)),
        (outputs, _("Output that the token limit does not bound: %s.") % ", ".join(outputs)),
        (source.extra, _("The extra JSON, which could lift the limits or name what you have stored.")),
    ]
    return [words for applies, words in candidates if applies]


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
