"""Text that is shown while it is still being written."""

from abc import ABC, abstractmethod
from typing import Protocol

from .characters import page_text
from .patches import TextOp, replace_differences, rewrite_end


class GrowingText(Protocol):
    def append(self, text: str) -> None:
        """Take in a chunk. Nothing is rendered until the next flush."""

    def flush(self) -> list[TextOp]:
        """The ops that bring the container from the last flush to now."""

    def html(self) -> str:
        """The container's content as of the last flush. Later ops apply to it."""

    def finish(self) -> list[TextOp]:
        """The last ops, after which the container holds the render of the whole text."""


class GrowingHtml(ABC):
    """HTML in two parts: a settled start, which is never looked at again, and a short tail that may change."""

    def __init__(self) -> None:
        self._chunks: list[str] = []
        self._flushed = 0
        self._half_character = ""
        self._settled: list[str] = []
        self._tail = ""

    def append(self, text: str) -> None:
        self._chunks.append(text)

    def flush(self) -> list[TextOp]:
        text = self._half_character + "".join(self._chunks[self._flushed :])
        self._flushed = len(self._chunks)
        # The other half of a surrogate pair or of CRLF may be in the next chunk.
        last = text[-1:]
        self._half_character = last if last == "\r" or "\ud800" <= last <= "\udbff" else ""
        text = text.removesuffix(self._half_character)
        return self._grow(page_text(text)) if text else []

    def html(self) -> str:
        return "".join(self._settled) + self._tail

    def finish(self) -> list[TextOp]:
        # Catching up first lets the unflushed end of a long block be appended, and not sent with all of the block.
        ops = self.flush() if self._flushed else []
        self._flushed, self._half_character = len(self._chunks), ""
        whole = self._render_whole(page_text("".join(self._chunks)))
        settled = "".join(self._settled)
        if settled and whole.startswith(settled):
            ops += [*rewrite_end(self._tail, whole[len(settled) :]), []]
        else:
            ops += [[], *replace_differences(settled + self._tail, whole)]
        self._settled, self._tail = [whole], ""
        return ops

    def _show(self, settled: str, tail: str) -> list[TextOp]:
        """Put `settled` and a new tail in place of the tail."""
        ops = rewrite_end(self._tail, settled + tail)
        if settled:
            self._settled.append(settled)
        self._tail = tail
        return ops

    @abstractmethod
    def _grow(self, text: str) -> list[TextOp]: ...

    @abstractmethod
    def _render_whole(self, text: str) -> str: ...
