"""Server-sent events as Gemini sends them, which includes errors as bare JSON between events."""

from playground.gemini.errors import Failure, Kind, UpstreamError

EVENT_BYTES = 128 * 1024 * 1024
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_IGNORED_FIELDS = (b":", b"event:", b"id:", b"retry:")


class EventReader:
    """Is fed bytes cut anywhere and gives back each event's text. Text that has no field name is an event too."""

    def __init__(self) -> None:
        self._open_line: list[bytes] = []
        self._lines: list[bytes] = []
        self._size = 0
        self._is_bare = False
        self._ended_in_cr = False

    def feed(self, chunk: bytes) -> list[str]:
        if not chunk:
            return []
        if self._ended_in_cr:
            chunk = chunk.removeprefix(b"\n")
        self._ended_in_cr = chunk.endswith(b"\r")
        self._size += len(chunk)
        if self._size > EVENT_BYTES:
            raise UpstreamError(Failure(Kind.UNREADABLE, f"One event is larger than {EVENT_BYTES >> 20} MB."))

        # Unlike text, bytes split at CR, LF and CRLF only, so U+2028 in a string stays where it is.
        lines = chunk.splitlines()
        unfinished = lines.pop() if lines and not chunk.endswith((b"\n", b"\r")) else None
        events: list[str] = []
        for line in lines:
            if self._open_line:
                line = b"".join([*self._open_line, line])
                self._open_line.clear()
            self._read_line(line, events)
        if unfinished is not None:
            self._open_line.append(unfinished)
        return events

    def close(self) -> list[str]:
        """Give back a last event that no blank line followed."""
        events: list[str] = []
        line = b"".join(self._open_line)
        # A stream that is cut inside a field's name has not sent bare text.
        if not any(name.startswith(line) for name in (b"data:", *_IGNORED_FIELDS)):
            self._read_line(line, events)
        self._open_line.clear()
        self._end_event(events)
        return events

    def _read_line(self, line: bytes, events: list[str]) -> None:
        line = line.removeprefix(_BYTE_ORDER_MARK)
        if not line:
            # Bare text may hold blank lines, so only the next event or the end of the stream ends it.
            if not self._is_bare:
                self._end_event(events)
        elif not line.startswith(_IGNORED_FIELDS):
            is_bare = not line.startswith(b"data:")
            if is_bare != self._is_bare:
                self._end_event(events)
                self._is_bare = is_bare
            self._lines.append(line if is_bare else line[5:].removeprefix(b" "))

    def _end_event(self, events: list[str]) -> None:
        if text := b"\n".join(self._lines).strip():
            events.append(text.decode(errors="replace"))
        self._lines.clear()
        self._size = 0
