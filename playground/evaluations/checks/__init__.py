"""What an answer is held to. `kinds.py` gives the stored form of a check and of its result."""

from playground.evaluations.checks.wording import describe, explain

__all__ = ["describe", "explain"]
