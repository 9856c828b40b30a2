"""The models that the sandbox imitates, and how they differ."""

from dataclasses import dataclass

from playground.sandbox.errors import Refusal

WINDOW = 1_048_576
RESPONSE_TOKENS = 65_536
LOW_UP = ("low", "medium", "high")
MINIMAL_UP = ("minimal", *LOW_UP)


@dataclass(frozen=True)
class Model:
    id: str
    generation: int
    # Chunks a second, when no directive sets the pace.
    rate: float
    levels: tuple[str, ...] = ()
    default_level: str = "medium"
    budgets: range = range(32_769)
    takes_prefill: bool = False
    unary_tokens: int = RESPONSE_TOKENS
    # The medium that it is built for: image, audio or video. Empty for a text model.
    makes: str = ""

    @property
    def modalities(self) -> tuple[str, ...]:
        return {"": ("text",), "audio": ("audio",)}.get(self.makes, ("text", self.makes))

    @property
    def thinks(self) -> bool:
        return bool(self.levels) or not self.makes

    @property
    def display_name(self) -> str:
        return f"{self.id.replace('-', ' ').title()} (simulated)"

    @property
    def version(self) -> str:
        return f"{self.id}-simulated"

    @property
    def continues(self) -> bool:
        """Whether one answer may span several requests."""
        return self.generation >= 4

    @property
    def output_limit(self) -> int:
        return WINDOW if self.continues else RESPONSE_TOKENS


MODELS = {
    model.id: model
    for model in (
        Model("gemini-3.5-flash", 3, 24, MINIMAL_UP, takes_prefill=True),
        Model("gemini-3.5-flash-lite", 3, 40, MINIMAL_UP, "minimal"),
        Model("gemini-3.6-flash", 3, 25, MINIMAL_UP),
        Model("gemini-3.7-flash", 3, 26, LOW_UP),
        Model("gemini-3.8-flash", 3, 28, LOW_UP),
        Model("gemini-helium", 4, 32, (*MINIMAL_UP, "xhigh")),
        Model("gemini-4-hydrogen", 4, 26, (*LOW_UP, "xhigh"), "high"),
        Model("gemini-4-neon", 4, 18, (*LOW_UP, "xhigh"), "high"),
        Model("gemini-4-carbon", 4, 14, LOW_UP, unary_tokens=32_768),
        Model("gemini-4-argon", 4, 13, LOW_UP, unary_tokens=32_768),
        Model("gemini-3.1-pro-preview", 3, 14, LOW_UP, "high", takes_prefill=True),
        Model("gemini-3.1-flash-lite", 3, 38, MINIMAL_UP, "minimal", takes_prefill=True),
        Model("gemini-3-flash-preview", 3, 22, MINIMAL_UP, "high", takes_prefill=True),
        Model("gemini-2.5-flash", 2, 22, budgets=range(24_577), takes_prefill=True),
        Model("gemini-2.5-pro", 2, 13, budgets=range(128, 32_769), takes_prefill=True),
        Model("gemini-nano-banana-2.1", 3, 20, ("minimal", "medium", "high"), "minimal", makes="image"),
        Model("gemini-nano-banana-3", 3, 16, ("minimal", "medium", "high"), "minimal", makes="image"),
        Model("gemini-3.1-flash-image", 3, 20, ("minimal", "high"), "minimal", makes="image"),
        Model("gemini-3-pro-image", 3, 12, ("low", "high"), "high", makes="image"),
        Model("gemini-3.8-flash-tts", 3, 30, default_level="minimal", makes="audio"),
        Model("gemini-2.5-flash-preview-tts", 2, 30, default_level="minimal", makes="audio"),
        Model("gemini-omni-flash-preview", 3, 12, default_level="minimal", makes="video"),
    )
}


def find_model(model_id: str, version: str, method: str) -> Model:
    if model_id not in MODELS:
        raise Refusal(
            f"models/{model_id} is not found for API version {version}, or is not supported for {method}. "
            "Call ModelService.ListModels to see the list of available models and their supported methods.",
            404,
        )
    return MODELS[model_id]
