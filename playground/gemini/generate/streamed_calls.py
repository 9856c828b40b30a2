"""Some upstreams send a call's arguments a piece at a time, each addressed by a JSON path."""

import re
from contextlib import suppress
from typing import Any

from playground.gemini.json_types import NESTING_LEVELS, JsonObject, as_object, as_objects, as_text

_PATH_STEP = re.compile(r"""\[([0-9]{1,9})\]|\[['"](.{0,200}?)['"]\]|\.([^.\[]+)""")


class StreamedCall:
    def __init__(self) -> None:
        self._part: JsonObject = {}
        self._call: JsonObject = {}
        self._values: dict[str, Any] = {}

    def add(self, part: JsonObject) -> JsonObject | None:
        """Take one piece. Return the whole part once the last has come."""
        call = as_object(part["functionCall"])
        self._part |= part
        self._call |= {name: value for name, value in call.items() if name not in ("partialArgs", "willContinue")}
        for piece in as_objects(call.get("partialArgs")):
            path = as_text(piece.get("jsonPath"))
            if "stringValue" in piece:
                self._values[path] = as_text(self._values.get(path)) + as_text(piece["stringValue"])
            else:
                self._values[path] = piece.get("numberValue", piece.get("boolValue"))
        if call.get("willContinue"):
            return None
        arguments: JsonObject = {}
        for path, value in self._values.items():
            steps = [int(index) if index else quoted or name for index, quoted, name in _PATH_STEP.findall(path)]
            if len(steps) > NESTING_LEVELS:
                continue
            # A path that contradicts an earlier one has no place to go; the event log still has it.
            with suppress(LookupError, TypeError, AttributeError):
                _place(arguments, steps, value)
        return self._part | {"functionCall": self._call | {"args": as_object(self._call.get("args")) | arguments}}


def _place(holder: Any, steps: list[Any], value: object) -> None:
    for position, step in enumerate(steps, 1):
        content = value if position == len(steps) else [] if isinstance(steps[position], int) else {}
        if isinstance(step, str):
            holder.setdefault(step, content)
        elif step == len(holder):
            holder.append(content)
        holder = holder[step]
