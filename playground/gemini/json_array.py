"""A stream that was asked for without `alt=sse`, which is one JSON array."""

import re

from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.sse import EVENT_BYTES

_MARKS = re.compile(rb'[{}\[\]"\\]')


class ArrayReader:
    """Is fed bytes cut anywhere and gives back each object's text as it closes, so that a cut loses only the last."""

    def __init__(self) -> None:
        self._unread = bytearray()
        self._searched = self._start = self._depth = 0
        self._is_in_string = False

    def feed(self, chunk: bytes) -> list[str]:
        self._unread += chunk
        if len(self._unread) > EVENT_BYTES:
            raise UpstreamError(Failure(Kind.UNREADABLE, f"One event is larger than {EVENT_BYTES >> 20} MB."))
        events = []
        while found := _MARKS.search(self._unread, self._searched):
            mark, self._searched = found[0], found.end()
            if mark == b"\\":
                self._searched += 1
            elif mark == b'"':
                self._is_in_string = not self._is_in_string
            elif not self._is_in_string:
                self._depth += 1 if mark in b"{[" else -1
                if (mark, self._depth) == (b"{", 2):
                    self._start = found.start()
                elif (mark, self._depth) == (b"}", 1):
                    events.append(self._unread[self._start : self._searched].decode(errors="replace"))
                    del self._unread[: self._searched]
                    self._searched = 0
        self._searched = max(self._searched, len(self._unread))
        return events

    def close(self) -> list[str]:
        if self._depth:
            raise UpstreamError(Failure(Kind.CUT))
        return []
