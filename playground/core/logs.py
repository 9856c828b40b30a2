import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError
from django.utils.module_loading import import_string

from playground.core.body_limit import INBOX_PATH

# Their messages describe the machine or the code. Any other may quote a value, such as a key or a prompt.
_SAFE_TO_QUOTE = (OperationalError, ImportError, NameError, AttributeError, MemoryError, RecursionError)
_TOKEN_IN_PATH = re.compile(rf"(?:(?<={INBOX_PATH})|(?<=/s/))[\w-]+")


class DiscreetFormatter(logging.Formatter):
    """Logs where an exception happened and of what kind it is, without the values in its message."""

    def format(self, record: logging.LogRecord) -> str:
        """Django logs the path of a request that fails, and the path of an inbox or a link holds its token."""
        return _TOKEN_IN_PATH.sub("[hidden]", super().format(record))

    def formatException(self, exc_info: Any) -> str:
        return "".join(_describe(exc_info[1], seen=set())).rstrip()


class JsonFormatter(logging.Formatter):
    """One object a line. Its message is what `inner` makes of the record, so it hides all that that hides."""

    def __init__(self, inner: str) -> None:
        super().__init__()
        self._inner: logging.Formatter = import_string(inner)()

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": self._inner.format(record),
        }
        return json.dumps(line | getattr(record, "facts", {}), default=str)


def _describe(error: BaseException | None, seen: set[int]) -> list[str]:
    if error is None or id(error) in seen:
        return []
    seen.add(id(error))
    earlier = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
    return [
        *(line for cause in earlier for line in _describe(cause, seen)),
        "Traceback (most recent call last):\n",
        *traceback.format_tb(error.__traceback__),
        f"{type(error).__qualname__}: {_message(error)}\n",
    ]


def _message(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, _SAFE_TO_QUOTE):
        return str(error)
    return "(set PLAYGROUND_LOG_DETAILS=1 to log the message)"
