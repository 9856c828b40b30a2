"""The parts that carry a file, or the work of a built-in tool."""

import base64
import secrets

from playground.sandbox.errors import Json
from playground.sandbox.generate.grounding import url_metadata
from playground.sandbox.script.findings import ToolUse
from playground.sandbox.script.pieces import Media

TOOL_TYPES = {"url_context": "URL_CONTEXT", "maps": "GOOGLE_MAPS", "file_search": "FILE_SEARCH"}


def media_part(media: Media) -> Json:
    mime_type = media.mime_type
    if media.kind == "audio" and mime_type != "audio/wav":
        mime_type = f"{mime_type.replace('l16', 'L16;codec=pcm')};rate={media.rate}"
        mime_type += f";channels={media.channels}" if media.channels > 1 else ""
    return {"inlineData": {"mimeType": mime_type, "data": base64.b64encode(media.data).decode()}}


def tool_parts(use: ToolUse, shows_tools: bool, has_ids: bool) -> list[Json]:
    """A call and its result. Tools that report through grounding have parts only when the request asks for them."""
    identity = {"id": secrets.token_hex(4)} if has_ids else {}
    if use.kind == "code":
        outcome = "OUTCOME_FAILED" if use.failed else "OUTCOME_OK"
        return [
            {"executableCode": {"language": "PYTHON", "code": use.code, **identity}},
            {"codeExecutionResult": {"outcome": outcome, "output": use.output, **identity}},
        ]
    if use.kind == "mcp":
        # The API has no tool type for MCP.
        identity["toolName"] = use.name
        call = {"args": {"server_name": use.server, "arguments": use.arguments}}
        response = {"server_name": use.server, "error" if use.failed else "result": use.output}
        return [{"toolCall": identity | call}, {"toolResponse": {**identity, "response": response}}]
    if not shows_tools:
        return []
    identity["toolType"] = TOOL_TYPES.get(use.kind, "GOOGLE_SEARCH_WEB" if use.queries else "GOOGLE_SEARCH_IMAGE")
    asked, found = _exchange(use)
    return [{"toolCall": identity | asked}, {"toolResponse": identity | found}]


def _exchange(use: ToolUse) -> tuple[Json, Json]:
    asked = {"args": {"queries": use.queries or use.image_queries}}
    match use.kind:
        case "search":
            return asked, {"response": {"search_suggestions": use.suggestions}}
        case "url_context":
            return {"args": {"urls": list(use.urls)}}, {"response": {"url_metadata": url_metadata(use)}}
        case "maps":
            places = [{"name": place.title, "place_id": place.place_id, "url": place.uri} for place in use.sources]
            return asked, {"response": {"places": places}}
        case _:
            return {}, {}
