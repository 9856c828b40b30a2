"""The parts of one candidate: kept for the next request, and turned into blocks to show."""

from playground.gemini.generate.streamed_calls import StreamedCall
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.media import referenced_id
from playground.gemini.reply import Block, Call, Code, CodeOutput, Media, Text, ToolCall, ToolResult, Unknown

SUGGESTIONS_FIELD = "search_suggestions"

_PLAIN_TEXT_FIELDS = {"text", "thought"}
_MEDIA = ("inlineData", "fileData")
_PAYLOADS = ("functionCall", *_MEDIA, "executableCode", "codeExecutionResult", "toolCall", "toolResponse")
_BESIDE_THE_PAYLOAD = {"text", "thought", "thoughtSignature", "partMetadata", "mediaResolution", "videoMetadata"}


def answer_text(part: JsonObject) -> str:
    return "" if part.get("thought") else as_text(part.get("text"))


def is_answer(part: JsonObject) -> bool:
    name = _payload_name(part)
    if name in _MEDIA:
        return not part.get("thought")
    return name is not None or bool(answer_text(part))


class PartList:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        # A run of plain text is a Text until it is asked for, so that adding to it does not copy it.
        self._parts: list[JsonObject | Text] = []
        self._open_call: StreamedCall | None = None

    def add(self, part: JsonObject) -> None:
        # Some gateways write out every field that a part could have.
        part = {name: value for name, value in part.items() if value is not None}
        if "inlineData" in part and not referenced_id(as_object(part["inlineData"])):
            part = _without_media(part)
        call = as_object(part.get("functionCall"))
        if "functionCall" in part and (self._open_call or call.get("willContinue") or call.get("partialArgs")):
            self._open_call = self._open_call or StreamedCall()
            whole = self._open_call.add(part)
            if whole is None:
                return
            part, self._open_call = whole, None

        text, is_thought = as_text(part.get("text")), bool(part.get("thought"))
        if text:
            _extend(self._blocks, text, is_thought)
        # Only unsigned text joins its neighbour: a signature must go back in the very part that it came in.
        if part.keys() <= _PLAIN_TEXT_FIELDS:
            if text:
                _extend(self._parts, text, is_thought)
            return
        self._parts.append(part)
        if name := _payload_name(part):
            self._blocks.append(_block(name, part[name], is_thought))

    def whole(self) -> list[JsonObject]:
        return [
            {"text": part.text} | ({"thought": True} if part.is_thought else {}) if isinstance(part, Text) else part
            for part in self._parts
        ]


def _without_media(part: JsonObject) -> JsonObject:
    """Media that is not a stored file can be neither shown nor sent back, but its signature can."""
    return {"text": ""} | {name: part[name] for name in ("text", "thought", "thoughtSignature") if part.get(name)}


def _extend(items: list[Block] | list[JsonObject | Text], text: str, is_thought: bool) -> None:
    last = items[-1] if items else None
    if isinstance(last, Text) and last.is_thought == is_thought:
        last.pieces.append(text)
    else:
        items.append(Text(is_thought, [text]))


def _payload_name(part: JsonObject) -> str | None:
    """What a part carries other than text. A field that we do not know counts only if there is nothing else."""
    unknown = () if as_text(part.get("text")) else (name for name in part if name not in _BESIDE_THE_PAYLOAD)
    return next((name for name in (*_PAYLOADS, *unknown) if name in part), None)


def _block(name: str, value: object, is_thought: bool) -> Block:
    fields = as_object(value)
    match name:
        case "functionCall":
            return Call(as_text(fields.get("name")), as_object(fields.get("args")), as_text(fields.get("id")))
        case "inlineData":
            return Media(referenced_id(fields), as_text(fields.get("mimeType")), is_thought=is_thought)
        case "fileData" if uri := as_text(fields.get("fileUri")):
            return Media("", as_text(fields.get("mimeType")), uri, is_thought)
        case "toolCall":
            return ToolCall(_tool(fields), as_object(fields.get("args")), as_text(fields.get("toolName")))
        case "toolResponse":
            # Search Suggestions are for the asker alone, so they are no part of a block.
            result = {key: item for key, item in as_object(fields.get("response")).items() if key != SUGGESTIONS_FIELD}
            return ToolResult(_tool(fields), result, bool(result.get("error")), as_text(fields.get("toolName")))
        case "executableCode":
            return Code(as_text(fields.get("language")).lower(), as_text(fields.get("code")))
        case "codeExecutionResult":
            return CodeOutput(as_text(fields.get("output")), fields.get("outcome") == "OUTCOME_OK")
    return Unknown(name, value)


def _tool(fields: JsonObject) -> str:
    tool = as_text(fields.get("toolType")).lower()
    return "google_search" if tool.startswith("google_search") else tool
