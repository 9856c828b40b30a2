from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Usage:
    """Token counts. `input` includes `cached`; `output` excludes `thinking`, which is billed like it."""

    input: int = 0
    cached: int = 0
    output: int = 0
    thinking: int = 0
    by_modality: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Tokens by use (input, cached, output or tool_use) and modality (text, image, audio, video or document)."""
    grounding: Counter[str] = field(default_factory=Counter)
    """How often each grounding tool (google_search, google_maps or retrieval) was used."""

    @property
    def billed_output(self) -> int:
        return self.output + self.thinking

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: mine + getattr(other, name) for name, mine in vars(self).items()})

    def __bool__(self) -> bool:
        return bool(self.input or self.output or self.thinking)
