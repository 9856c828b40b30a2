"""The little that the sandbox remembers between requests. The oldest entries make room for new ones."""

from array import array
from collections import OrderedDict

from playground.sandbox.errors import Refusal

MAX_REQUESTS = 10_000
MAX_STAMPS = 2_000_000


class Attempts:
    """How often each request has been seen, so that only its first few attempts fail."""

    def __init__(self) -> None:
        self._counts: OrderedDict[bytes, int] = OrderedDict()

    def count(self, fingerprint: bytes) -> int:
        count = self._counts[fingerprint] = self._counts.pop(fingerprint, 0) + 1
        if len(self._counts) > MAX_REQUESTS:
            self._counts.popitem(last=False)
        return count


class Stamps:
    """When each answer chunk of a stream was written, by the stream's seed."""

    def __init__(self) -> None:
        self._streams: OrderedDict[int, tuple[int, array[float]]] = OrderedDict()
        self._reserved = 0

    def open(self, seed: int, chunks: int) -> "array[float]":
        """Make room for a stream, in place of any earlier one with that seed."""
        if seed in self._streams:
            self._forget(seed)
        times = array("d")
        self._streams[seed] = (chunks, times)
        self._reserved += chunks
        while self._reserved > MAX_STAMPS or len(self._streams) > MAX_REQUESTS:
            self._forget(next(iter(self._streams)))
        return times

    def read(self, seed: int) -> list[float]:
        if seed not in self._streams:
            raise Refusal(f"No stamps are remembered for seed {seed}.", 404)
        return self._streams[seed][1].tolist()

    def _forget(self, seed: int) -> None:
        self._reserved -= self._streams.pop(seed)[0]
