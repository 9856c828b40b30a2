"""Steps as the blocks that are shown."""

from collections.abc import Iterator

from playground.gemini.interactions.contents import (
    MEDIA_TYPES,
    UNKNOWN_DELTA,
    arguments_of,
    is_present,
    mime_type_of,
    result_media,
    result_text,
)
from playground.gemini.interactions.steps import Item, Step
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.media import referenced_id
from playground.gemini.reply import Block, Call, Code, CodeOutput, Media, Text, ToolCall, ToolResult, Unknown

_TOOLS = {name: name for name in ("google_search", "url_context", "google_maps", "file_search", "retrieval")}
_TOOLS |= {"processing": "processing", "tool_search": "tool_search"}
_TOOLS |= {"mcp_server_tool": "mcp_server", "function": "function"}


class BlockList:
    """Follows a list of steps, and does work only for what is new in it."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self._position = self._output_count = 0
        self._passed: set[Step] = set()

    def has_passed(self, step: Step) -> bool:
        return step in self._passed

    def advance(self, steps: list[Step], to_the_end: bool = False) -> None:
        """A call or result waits until it is whole, and so does everything after it."""
        while self._position < len(steps):
            step = steps[self._position]
            is_last = self._position == len(steps) - 1
            if step.has_content:
                self._add_output(step)
                if is_last:
                    return
            elif step.is_finished or to_the_end or not (is_last or _runs_beside(step, steps[-1])):
                self.blocks += _tool_blocks(step)
                self._add_output(step)
            else:
                return
            self._passed.add(step)
            self._position, self._output_count = self._position + 1, 0

    def _add_output(self, step: Step) -> None:
        is_thought = step.type == "thought"
        for piece in step.output[self._output_count :]:
            last = self.blocks[-1] if self.blocks else None
            if isinstance(piece, Item):
                self.blocks.append(_item_block(piece.fields, is_thought))
            elif isinstance(last, Text) and last.is_thought == is_thought:
                last.pieces.append(piece)
            else:
                self.blocks.append(Text(is_thought, [piece]))
        self._output_count = len(step.output)

    def redraw(self, steps: list[Step], to_the_end: bool = False) -> bool:
        """Start again from steps that were changed. Return whether that took more than adding to the blocks."""
        shown, self.blocks = self.blocks, []
        self._position = self._output_count = 0
        self._passed = set()
        self.advance(steps, to_the_end)
        drawn, self.blocks = self.blocks, shown
        if not _extends(drawn, shown):
            shown[:] = drawn
            return True
        if shown and isinstance(last := shown[-1], Text) and isinstance(grown := drawn[len(shown) - 1], Text):
            last.pieces += filter(None, [grown.text[len(last.text) :]])
        shown += drawn[len(shown) :]
        return False


def _runs_beside(step: Step, newest: Step) -> bool:
    """Parallel calls may all start before any of them has its arguments."""
    return step.type == newest.type and step.type.endswith("_call") and not step.has_payload


def _extends(drawn: list[Block], shown: list[Block]) -> bool:
    def holds(new: Block, old: Block, may_grow: bool) -> bool:
        if isinstance(new, Text) and isinstance(old, Text) and new.is_thought == old.is_thought:
            return new.text.startswith(old.text) if may_grow else new.text == old.text
        return new == old

    return len(drawn) >= len(shown) and all(holds(drawn[at], old, old is shown[-1]) for at, old in enumerate(shown))


def _item_block(item: JsonObject, is_thought: bool = False) -> Block:
    if item.get("type") in MEDIA_TYPES:
        return Media(referenced_id(item), mime_type_of(item), as_text(item.get("uri")), is_thought)
    unknown = as_object(item.get("delta")) if item.get("type") == UNKNOWN_DELTA else item
    return Unknown(as_text(unknown.get("type")) or "content", unknown)


def _tool_blocks(gathered: Step) -> Iterator[Block]:
    step = gathered.whole()
    arguments, unreadable = arguments_of(step)
    name, server, is_error = as_text(step.get("name")), as_text(step.get("server_name")), bool(step.get("is_error"))
    tool, _, role = gathered.type.rpartition("_")
    match tool, role:
        case "function", "call":
            yield Call(name, arguments, as_text(step.get("id")), unreadable)
        case "code_execution", "call":
            yield Code(as_text(arguments.get("language")).lower() or "python", as_text(arguments.get("code")))
        case "code_execution", "result":
            yield CodeOutput(result_text(step), not is_error)
        case _, "call" if tool in _TOOLS:
            yield ToolCall(_TOOLS[tool], arguments, name, server)
        case _, "result" if tool in _TOOLS:
            yield ToolResult(_TOOLS[tool], step.get("result"), is_error, name, server)
        case _:
            yield Unknown(gathered.type or "step", {key: value for key, value in step.items() if key != "content"})
    yield from (_item_block(media) for media in result_media(step) if is_present(media))
