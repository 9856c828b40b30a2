"""Turns a checked create into a protocol-neutral question."""

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FileStore
from playground.sandbox.generate.reading import PROMPT_CHARACTERS
from playground.sandbox.interactions.checks import formats_of, tool_choice_of, tools_of
from playground.sandbox.interactions.history import History, contents_of, text_of
from playground.sandbox.interactions.options import Options, split_options
from playground.sandbox.script.directive import split_directive
from playground.sandbox.script.question import (
    Attachment,
    Computer,
    Function,
    McpServer,
    Output,
    Question,
    Result,
    Tools,
    Voice,
)
from playground.sandbox.seals import decode_bytes


def read_question(
    body: Json, model: Model, history: History, fallback_seed: int, files: FileStore
) -> tuple[Question, Options]:
    config = body.get("generation_config", {})
    text, options = split_options(text_of(history.prompt))
    text, directive = split_directive(text)
    text_format = formats_of(body).get("text", {})
    is_json = text_format.get("mime_type", body.get("response_mime_type")) == "application/json"
    mode, allowed = tool_choice_of(body)
    functions = [] if mode == "none" else tools_of(body, "function")
    question = Question(
        model=model,
        text=text.strip()[:PROMPT_CHARACTERS],
        directive=directive,
        seed=config.get("seed", fallback_seed) if directive.seed is None else directive.seed,
        turn=history.turn,
        instructed=bool(body.get("system_instruction")),
        attachments=_attachments(history.prompt, files),
        format="json" if is_json else "markdown",
        schema=text_format.get("schema"),
        functions=[
            Function(function["name"], function.get("parameters"))
            for function in functions
            if not allowed or function["name"] in allowed
        ],
        must_call=mode == "any",
        results=[_result(step, files) for step in history.results],
        thinking_level=config.get("thinking_level"),
        thinking_budget=None,
        show_thoughts=(config or body.get("agent_config", {})).get("thinking_summaries") == "auto",
        stop_sequences=config.get("stop_sequences", []),
        max_tokens=config.get("max_output_tokens"),
        tools=Tools() if mode == "none" else _tools(body),
        output=_output(body),
        streamed=bool(body.get("stream") or body.get("background")),
        rounds=history.rounds,
        last_image=_decoded(history.image),
    )
    return question, options


def _result(step: Json, files: FileStore) -> Result:
    contents = contents_of(step)
    value = text_of(contents) if contents else step["result"]
    return Result(step["name"], value, _attachments(contents, files), step.get("is_error", False))


def _attachments(contents: list[Json], files: FileStore) -> list[Attachment]:
    return [files.resolve(_attachment(content)) for content in contents if content["type"] != "text"]


def _attachment(content: Json) -> Attachment:
    processing = content.get("processing")
    clip = processing if content["type"] == "video" and isinstance(processing, dict) else {}
    return Attachment(
        mime_type=content.get("mime_type", ""),
        data=_decoded(content.get("data", "")),
        uri=content.get("uri"),
        resolution=content.get("resolution", ""),
        start=_number(clip, "start_offset"),
        end=_number(clip, "end_offset"),
        fps=_number(clip, "fps"),
    )


def _number(clip: Json, name: str) -> float | None:
    try:
        return float(str(clip[name]).removesuffix("s")) if name in clip else None
    except ValueError:
        raise Refusal(f"The value of 'processing.{name}' is not valid.") from None


def _decoded(data: str) -> bytes:
    try:
        return decode_bytes(data)
    except ValueError:
        raise Refusal("The 'data' of a content is not valid base64.") from None


def _tools(body: Json) -> Tools:
    tools = {tool["type"]: tool for tool in body.get("tools", [])}
    searches = tools["google_search"].get("search_types") or ["web_search"] if "google_search" in tools else []
    maps, files, computer = tools.get("google_maps", {}), tools.get("file_search", {}), tools.get("computer_use")
    if files and not files.get("file_search_store_names"):
        raise Refusal("The file_search tool needs 'file_search_store_names'.")
    return Tools(
        web_search=any(kind != "image_search" for kind in searches),
        image_search="image_search" in searches,
        url_context="url_context" in tools,
        code="code_execution" in tools,
        maps=bool(maps),
        location=(maps["latitude"], maps["longitude"]) if maps.keys() >= {"latitude", "longitude"} else None,
        file_stores=tuple(files.get("file_search_store_names", ())),
        top_k=files.get("top_k"),
        mcp_servers=tuple(map(_mcp_server, tools_of(body, "mcp_server"))),
        retrieval=_retrieval(tools["retrieval"]) if "retrieval" in tools else (),
        computer=_computer(computer) if computer else None,
    )


def _computer(tool: Json) -> Computer:
    return Computer(tool.get("environment", "browser"), tuple(tool.get("excluded_predefined_functions", ())))


def _mcp_server(tool: Json) -> McpServer:
    if not (tool.get("name") and tool.get("url")):
        raise Refusal("An mcp_server tool needs a 'name' and a 'url'.")
    allowed = [name for entry in tool.get("allowed_tools", []) for name in entry.get("tools", [])]
    return McpServer(tool["name"], tuple(allowed), tuple(tool.get("headers", ())))


def _retrieval(tool: Json) -> tuple[str, ...]:
    stores = tool.get("vertex_ai_search_config", {}).get("datastores")
    return tuple(stores or tool.get("retrieval_types") or ["vertex_ai_search"])


def _output(body: Json) -> Output:
    config, formats = body.get("generation_config", {}), formats_of(body)
    image = config.get("image_config", {}) | formats.get("video", {}) | formats.get("image", {})
    speech = config.get("speech_config", [])
    voices = speech if isinstance(speech, list) else speech.get("speakers", [])
    return Output(
        modalities=tuple(dict.fromkeys([*body.get("response_modalities", []), *formats])),
        aspect_ratio=image.get("aspect_ratio", ""),
        image_size=image.get("image_size", ""),
        voices=tuple(Voice(voice.get("voice", ""), voice.get("speaker", "")) for voice in voices),
    )
