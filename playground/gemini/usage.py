from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Usage:
    """Token counts. `input` includes `cached`; `output` excludes `thinking`, which is billed like it."""

    input: int = 0
    cached: int = 0
    output: int = 0
    thinking: int = 0

    @property
    def billed_output(self) -> int:
        return self.output + self.thinking

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def __bool__(self) -> bool:
        return bool(self.input or self.output or self.thinking)
