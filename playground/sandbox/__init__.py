"""A simulated Gemini API on loopback, for trying, testing and benchmarking without a key.

`script` decides what to say and knows no protocol; `generate` and `interactions` each speak one.
"""

from playground.sandbox.script.filler import scripted_text
from playground.sandbox.server import Sandbox

__all__ = ["Sandbox", "scripted_text"]
