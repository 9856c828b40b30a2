import json
from collections.abc import Sequence
from typing import Any

Path = Sequence[str | int]

_LONGEST_TEXT = 160


def format_path(path: Path) -> str:
    """Write a place in a JSON value as `items[2].price`. The value itself has the empty path."""
    steps = (f".{step}" if isinstance(step, str) and _is_plain(step) else f"[{quote(step)}]" for step in path)
    return _shorten("".join(steps).removeprefix("."))


def quote(value: Any) -> str:
    """Write a value for a message: short, and with any lone surrogate escaped."""
    return _shorten(json.dumps(value, ensure_ascii=False, default=str)).encode(errors="backslashreplace").decode()


def _is_plain(key: str) -> bool:
    return key.removeprefix("$").isidentifier()


def _shorten(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}…{text[1 - half :]}"
