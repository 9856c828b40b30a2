"""One step of an interaction, gathered from its start and its deltas."""

from dataclasses import dataclass, field

from playground.gemini.interactions.contents import (
    MEDIA_TYPES,
    UNKNOWN_DELTA,
    arguments_of,
    is_present,
    items_field,
    items_of,
    listed,
    type_of,
)
from playground.gemini.json_types import JsonObject, as_text, without_unset

CONTENT_STEPS = ("model_output", "thought")
_ANNOTATED = {"text_annotation_delta": "text", "text_annotation": "text", "image_annotation_delta": "image"}
_STEP_OF_DELTA = {"thought_summary": "thought", "thought_signature": "thought", "arguments_delta": "function_call"}


@dataclass
class Item:
    """A text, a file, or something unknown in a step's content."""

    fields: JsonObject
    pieces: list[str] = field(default_factory=list)
    annotations: list[JsonObject] = field(default_factory=list)

    def whole(self) -> JsonObject:
        return self.fields | without_unset({"text": "".join(self.pieces), "annotations": list(self.annotations)})


def step_type_for(delta: JsonObject, current: str | None) -> str:
    """The type of step that a delta belongs in. Some gateways leave out `step.start`."""
    kind = type_of(delta)
    if kind == "text" or kind in MEDIA_TYPES:
        return current if current in CONTENT_STEPS else "model_output"
    if current and kind in ("arguments_delta", "thought_signature") and current.endswith("_call"):
        return current
    if kind.endswith(("_call", "_result")):
        return kind
    return _STEP_OF_DELTA.get(kind) or ("model_output" if current is None else current)


class Step:
    def __init__(self, start: JsonObject, is_finished: bool = False) -> None:
        self.type = as_text(start.get("type"))
        self.is_finished = is_finished
        self.broke_off = False
        """A stream was cut while it was open, so it may lack its end even after `step.stop`."""
        self.fields = {name: value for name, value in start.items() if value is not None and name != items_field(start)}
        self.items: list[Item] = []
        self.output: list[str | Item] = []
        """What there is to show, in the order that it came: pieces of text, and items that are not text."""
        self.edits = 0
        """Goes up when the fields of a call or result change."""
        self._argument_pieces: list[str] = []
        self._last_of_type: dict[str, Item] = {}
        for item in items_of(start):
            self._add_item(item, joins=False)

    @property
    def has_content(self) -> bool:
        return self.type in CONTENT_STEPS

    @property
    def has_payload(self) -> bool:
        step = self.whole()
        return bool(arguments_of(step)[0] or step.get("result"))

    def add(self, delta: JsonObject) -> None:
        kind = type_of(delta)
        if kind == "text" or kind in MEDIA_TYPES:
            self._add_item(delta)
        elif kind == "thought_summary":
            for item in items_of({"content": delta.get("content")}):
                self._add_item(item)
        elif kind == "thought_signature":
            self.fields |= without_unset({"signature": delta.get("signature")})
        elif kind in _ANNOTATED:
            if annotated := self._last_of_type.get(_ANNOTATED[kind]):
                annotated.annotations += listed(delta.get("annotations"))
        elif kind == "arguments_delta":
            self._add_arguments(delta.get("arguments") or delta.get("partial_arguments"))
        elif kind == self.type and not self.has_content:
            self._merge(delta)
        elif delta:
            self._add_item({"type": UNKNOWN_DELTA, "delta": delta})

    def _add_item(self, content: JsonObject, joins: bool = True) -> None:
        kind, text = type_of(content), as_text(content.get("text"))
        if not content or (kind in MEDIA_TYPES and not is_present(content)):
            return
        if kind != "text":
            item = Item(content)
            self.items.append(item)
            self.output.append(item)
            self._last_of_type[kind] = item
            return
        if text and not (joins and self.items and self.items[-1].pieces):
            fields = {name: value for name, value in content.items() if name != "annotations" and value is not None}
            self._last_of_type[kind] = Item(fields | {"type": kind})
            self.items.append(self._last_of_type[kind])
        if text:
            self.items[-1].pieces.append(text)
            self.output.append(text)
        if annotated := self._last_of_type.get(kind):
            annotated.annotations += listed(content.get("annotations"))

    def _add_arguments(self, piece: object) -> None:
        if isinstance(piece, dict):
            self._merge({"arguments": piece})
        elif text := as_text(piece):
            self._argument_pieces.append(text)
            self.edits += 1

    def _merge(self, delta: JsonObject) -> None:
        self.fields |= without_unset(delta)
        self.edits += 1

    def whole(self) -> JsonObject:
        step = self.fields | without_unset({items_field(self.fields): [item.whole() for item in self.items]})
        if self._argument_pieces:
            arguments, unreadable = arguments_of({"arguments": "".join(self._argument_pieces)})
            step["arguments"] = unreadable or arguments
        return step
