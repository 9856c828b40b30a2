"""One row for each type of step, delta, annotation and tool of the Interactions API, and what it must become.

Media is a link here, so a row can be served by any upstream as it is.
"""

from dataclasses import dataclass, field

from playground.gemini.grounding import Citation, FetchedUrl, Grounding, Review, Source
from playground.gemini.reply import Call, Code, CodeOutput, Media, Text, ToolCall, ToolResult, Unknown
from tests.support.interactions import call, completed, created, output, streamed, text, whole


@dataclass(frozen=True)
class Row:
    step: dict
    """The step as a whole interaction has it."""
    blocks: list
    grounding: Grounding = field(default_factory=Grounding)
    start: dict | None = None
    """The step as `step.start` has it, if that is less."""
    deltas: tuple = ()

    @property
    def events(self):
        return [created(), *streamed(0, self.start or self.step, *self.deltas), completed()]

    @property
    def interaction(self):
        return whole(self.step)


def _tool(type, payload, block, grounding=None, *, more=()):
    start = {"type": type, "id" if type.endswith("_call") else "call_id": "t1", "signature": ""}
    payload = payload | {"signature": "c2ln"}
    return Row(start | payload, [block, *more], grounding or Grounding(), start, ({"type": type} | payload,))


def _content(item, block):
    return Row(output(item), [block], start={"type": "model_output"}, deltas=(item,))


def _media(type, mime_type):
    uri = f"https://media.example.com/{type}"
    return _content({"type": type, "mime_type": mime_type, "uri": uri}, Media("", mime_type, uri))


def _cited(annotation, source=None, delta="text_annotation_delta"):
    annotations = [annotation | {"start_index": 0, "end_index": len("巴黎 is".encode())}]
    return Row(
        output(text("巴黎 is big.", annotations=annotations)),
        [Text(False, ["巴黎 is big."])],
        Grounding([source], [Citation(0, 5, (0,))]) if source else Grounding(),
        {"type": "model_output"},
        (text("巴黎 "), text("is big."), {"type": delta, "annotations": annotations}),
    )


def _call(field_name):
    pieces = tuple({"type": "arguments_delta", field_name: piece} for piece in ('{"x"', ": 2}"))
    return Row(call("c1", x=2), [Call("add", {"x": 2}, "c1")], start=call("c1"), deltas=pieces)


URL, IMAGE = (
    "https://example.com/paris",
    {"type": "image", "mime_type": "image/png", "uri": "https://example.com/a.png"},
)
QUERIES, MCP = {"queries": ["paris size"]}, {"name": "forecast", "server_name": "weather"}
SUGGESTIONS, FETCHED = [{"search_suggestions": "<div>paris size</div>"}], [{"url": URL, "status": "paywall"}]
PLACE = {"place_id": "p1", "name": "Café", "url": URL, "review_snippets": [{"title": "Good", "url": f"{URL}/r"}]}
PLACE_SOURCE = Source("place", "Café", URL, reviews=[Review("Good", f"{URL}/r")])
FILE = {"file_name": "a.pdf", "document_uri": URL, "source": "Big", "page_number": 3, "custom_metadata": {"y": 1}}
SHOWN_IMAGE, BOXES = Media("", "image/png", IMAGE["uri"]), [{"type": "image_metadata"}]

STEPS = {
    "user_input": Row({"type": "user_input", "content": [text("Hi")]}, []),
    "system_input": Row({"type": "system_input", "content": [text("Be brief")]}, []),
    "model_output": Row(output("Hello"), [Text(False, ["Hello"])]),
    "thought": Row({"type": "thought", "signature": "c2ln", "summary": [text("Hm")]}, [Text(True, ["Hm"])]),
    "function_call": Row(call("c1", x=2), [Call("add", {"x": 2}, "c1")]),
    "function_result": _tool(
        "function_result",
        {"name": "add", "result": [text("no"), IMAGE], "is_error": True},
        ToolResult("function", [text("no"), IMAGE], True, "add"),
        more=[SHOWN_IMAGE],
    ),
    "code_execution_call": _tool(
        "code_execution_call", {"arguments": {"language": "python", "code": "print(4)"}}, Code("python", "print(4)")
    ),
    "code_execution_result": _tool("code_execution_result", {"result": "4\n"}, CodeOutput("4\n", True)),
    "code_execution_result as a list": _tool(
        "code_execution_result",
        {"result": [text("Oops"), IMAGE], "is_error": True},
        CodeOutput("Oops", False),
        more=[SHOWN_IMAGE],
    ),
    **{
        f"{tool}_call": _tool(
            f"{tool}_call", {"arguments": QUERIES}, ToolCall(tool, QUERIES), Grounding(queries=["paris size"])
        )
        for tool in ("google_search", "google_maps", "retrieval")
    },
    "google_search_result": _tool(
        "google_search_result",
        {"result": SUGGESTIONS},
        ToolResult("google_search", SUGGESTIONS),
        Grounding(suggestions=["<div>paris size</div>"]),
    ),
    "google_maps_result": _tool(
        "google_maps_result",
        {"result": [{"places": [PLACE]}]},
        ToolResult("google_maps", [{"places": [PLACE]}]),
        Grounding([PLACE_SOURCE]),
    ),
    "url_context_call": _tool(
        "url_context_call", {"arguments": {"urls": [URL]}}, ToolCall("url_context", {"urls": [URL]})
    ),
    "url_context_result": _tool(
        "url_context_result",
        {"result": FETCHED},
        ToolResult("url_context", FETCHED),
        Grounding(fetched=[FetchedUrl(URL, "paywall")]),
    ),
    "mcp_server_tool_call": _tool(
        "mcp_server_tool_call", MCP | {"arguments": {"day": 1}}, ToolCall("mcp_server", {"day": 1}, *MCP.values())
    ),
    "mcp_server_tool_result": _tool(
        "mcp_server_tool_result", MCP | {"result": "Sunny"}, ToolResult("mcp_server", "Sunny", False, *MCP.values())
    ),
    **{f"{t}_call": _tool(f"{t}_call", {}, ToolCall(t, {})) for t in ("file_search", "processing", "tool_search")},
    **{
        f"{tool}_result": _tool(f"{tool}_result", {}, ToolResult(tool, None))
        for tool in ("file_search", "retrieval", "processing", "tool_search")
    },
    "unknown step": Row({"type": "dream", "of": "sheep"}, [Unknown("dream", {"type": "dream", "of": "sheep"})]),
}
DELTAS = {
    "text": _content(text("Hello"), Text(False, ["Hello"])),
    "untyped text": _content({"text": "Hello"}, Text(False, ["Hello"])),
    "image": _media("image", "image/png"),
    "audio": _media("audio", "audio/wav"),
    "video": _media("video", "video/mp4"),
    "document": _media("document", "application/pdf"),
    "thought_summary": Row(
        {"type": "thought", "summary": [text("Hm"), IMAGE]},
        [Text(True, ["Hm"]), Media("", "image/png", IMAGE["uri"], is_thought=True)],
        start={"type": "thought"},
        deltas=tuple({"type": "thought_summary", "content": item} for item in ({"text": "H"}, text("m"), IMAGE)),
    ),
    "thought_signature": Row(
        {"type": "thought", "signature": "c2ln"},
        [],
        start={"type": "thought"},
        deltas=({"type": "thought_signature", "signature": "c2ln"},),
    ),
    "arguments_delta": _call("arguments"),
    "arguments_delta with partial_arguments": _call("partial_arguments"),
    "text_annotation": _cited({"type": "url_citation", "url": URL}, Source("web", "", URL), "text_annotation"),
    "image_annotation_delta": Row(
        output(IMAGE | {"annotations": BOXES}),
        [SHOWN_IMAGE],
        start={"type": "model_output"},
        deltas=(IMAGE, {"type": "image_annotation_delta", "annotations": BOXES}),
    ),
    "unknown": _content({"type": "scent", "of": "rain"}, Unknown("scent", {"type": "scent", "of": "rain"})),
}
ANNOTATIONS = {
    "url_citation": _cited({"type": "url_citation", "url": URL, "title": "Paris"}, Source("web", "Paris", URL)),
    "file_citation": _cited({"type": "file_citation"} | FILE, Source("file", "a.pdf", URL, "Big", 3, {"y": 1})),
    "place_citation": _cited({"type": "place_citation"} | PLACE, PLACE_SOURCE),
    "speech_metadata": _cited({"type": "speech_metadata", "speaker": "Ann"}),
}
ROWS = {
    f"{group} {name}": row
    for group, rows in {"step": STEPS, "delta": DELTAS, "annotation": ANNOTATIONS}.items()
    for name, row in rows.items()
}
TOOLS = [
    {"type": "google_search", "search_types": ["web_search", "image_search"]},
    {"type": "code_execution"},
    {"type": "url_context"},
    {"type": "google_maps", "latitude": 48.8, "longitude": 2.3, "enable_widget": True},
    {"type": "file_search", "file_search_store_names": ["fileSearchStores/a"], "top_k": 3, "metadata_filter": "y=1"},
    {"type": "computer_use", "environment": "browser", "excluded_predefined_functions": ["drag_and_drop"]},
    {"type": "mcp_server", "name": "weather", "url": "https://mcp.example.com/", "allowed_tools": [{"tools": ["a"]}]},
    {"type": "retrieval", "retrieval_types": ["vertex_ai_search"], "vertex_ai_search_config": {"engine": "e"}},
]
