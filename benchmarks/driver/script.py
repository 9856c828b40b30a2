"""A reply that is known before it is asked for."""

from dataclasses import dataclass

from playground.gemini.settings import JSON_TYPE
from playground.sandbox import scripted_text


@dataclass(frozen=True)
class Script:
    """The defaults make the standard reply. A rate of 0 is no pacing."""

    seed: int
    chunks: int = 400
    size: int = 20
    rate: int = 50
    shape: str = "markdown"

    @property
    def text(self) -> str:
        return scripted_text(self.seed, self.chunks, self.size, self.shape)

    @property
    def fields(self) -> dict[str, str]:
        """What to type and choose in the form."""
        directive = f"seed={self.seed} chunks={self.chunks} size={self.size} rate={self.rate} shape={self.shape}"
        return {
            "prompt": f"Write. [sandbox: {directive} stamp]",
            "include_thoughts": "",
            "response_type": JSON_TYPE if self.shape == "json" else "",
        }
