"""What built-in tools did, and the sources of an answer."""

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from playground.gemini.json_types import as_list, as_object, as_objects, as_text
from playground.gemini.reply import Candidate, Code, CodeOutput, Text, ToolCall, ToolResult
from playground.rendering import displayable, render_code, render_markdown, render_marked
from playground.runs.scene import Scene, Spot, json_html, render_text_safely
from playground.runs.sources import cited_numbers, numbered_sources, one_line, web_link
from playground.runs.tool_words import fetch_status, tool_name

SOURCES_IN_VIEW = 6
SUGGESTION_ROWS = 3
_SUGGESTION_ROW_PIXELS = 52
_LINE_CHARACTERS = 300
_OWN_TOOLS = ("mcp_server", "function")
_ICONS = {
    "google_search": "icon-search",
    "url_context": "icon-link",
    "google_maps": "icon-map-pin",
    "file_search": "icon-file-search",
    "retrieval": "icon-database",
    "mcp_server": "icon-plug",
}


def render_tool_block(scene: Scene, spot: Spot, block: ToolCall | ToolResult | Code | CodeOutput) -> SafeString:
    """One element whose id is `spot.block_id`. It is drawn once, so it depends on nothing that comes later."""
    context: dict[str, object]
    match block:
        case Code():
            name, context = "code", {"html": mark_safe(render_code(block.code, block.language))}
        case CodeOutput():
            name, context = "output", {}
        case ToolCall():
            name, context = "step", _call_line(block)
        case ToolResult():
            name, context = "step", _result_line(block)
    return render_text_safely(f"runs/_tools.html#{name}", context | {"spot": spot, "block": block})


def render_cited(spot: Spot, block: Text) -> str:
    """A text of a reply that has ended, with its citation markers. Without any, it is `render_markdown` of it."""
    grounding = spot.candidate.grounding
    numbers = cited_numbers(grounding, spot.position)
    if not numbers:
        return render_markdown(block.text)
    sources = numbered_sources(grounding)

    def marker(number: int) -> str:
        source = sources[number - 1]
        title = displayable(one_line(source.title)[:_LINE_CHARACTERS])
        if source.link:
            tag = '<a class="citation" href="{}" title="{}" target="_blank" rel="noopener noreferrer nofollow">{}</a>'
            return format_html(tag, source.link, title, number)
        return format_html('<a class="citation" href="#{}s{}" title="{}">{}</a>', spot.list_id, number, title, number)

    return render_marked(block.text, numbers, marker)


def render_grounding(scene: Scene, candidate: Candidate) -> str:
    """What stands under the blocks of a candidate that has ended."""
    grounding = candidate.grounding
    steps = {block.tool for block in candidate.blocks if isinstance(block, ToolCall)}
    # Where the reply has steps of its own, they have named the queries already.
    queries = [] if steps & {"google_search", "google_maps"} else grounding.queries
    suggestions = grounding.suggestions if scene.audience.is_author else []
    if not (grounding.sources or suggestions or grounding.fetched or queries):
        return ""
    sources = numbered_sources(grounding)
    # Google's terms want places straight after the text, so they are never folded away.
    places = [each for each in sources if each.source.kind == "place"]
    others = [each for each in sources if each.source.kind != "place"]
    shown = SOURCES_IN_VIEW if len(others) > SOURCES_IN_VIEW + 1 else len(others)
    context = {
        "run": scene.run,
        "spot": Spot(scene.run.pk, candidate),
        "sources": places + others[:shown],
        "folded": others[shown:],
        "queries": queries,
        "fetched": [
            {"url": each.url, "link": web_link(each.url), "status": each.status, "words": fetch_status(each.status)}
            for each in grounding.fetched
        ],
        "suggestions_height": min(len(suggestions), SUGGESTION_ROWS) * _SUGGESTION_ROW_PIXELS,
    }
    return render_text_safely("runs/_grounding.html", context)


def _call_line(call: ToolCall) -> dict[str, object]:
    arguments = call.arguments
    listed = [*as_list(arguments.get("queries")), *as_list(arguments.get("urls"))]
    words = " · ".join(map(one_line, listed)) or as_text(arguments.get("query"))
    if call.tool == "mcp_server" or not words:
        words = ", ".join(f"{name}: {one_line(value)}" for name, value in arguments.items())
    return {
        "icon": _ICONS.get(call.tool, "icon-wrench"),
        "title": _title(call),
        "words": words[:_LINE_CHARACTERS],
        "html": arguments and json_html(arguments),
    }


def _result_line(step: ToolResult) -> dict[str, object]:
    result = step.result if step.tool in _OWN_TOOLS else _without_suggestions(step.result)
    heading = _("%s failed") if step.is_error else _("%s answered")
    return {
        "icon": "icon-circle-alert" if step.is_error else "icon-corner-down-right",
        "title": heading % _title(step),
        "is_error": step.is_error,
        "words": _gist(step.tool, result)[:_LINE_CHARACTERS],
        "text": result if isinstance(result, str) else "",
        "html": "" if isinstance(result, str) or result in (None, [], {}) else json_html(result),
    }


def _title(step: ToolCall | ToolResult) -> str:
    names = [name for name in (step.server, step.name) if name]
    if step.tool in _OWN_TOOLS and names:
        return " / ".join(names)
    return " / ".join([tool_name(step.tool) or _("A tool"), *names])


def _gist(tool: str, result: object) -> str:
    items = as_objects(result) or [as_object(result)]
    if tool == "url_context":
        pages = [(as_text(item.get("url")), as_text(item.get("status"))) for item in items]
        return " · ".join(f"{url} ({fetch_status(status)})" for url, status in pages if url)
    if tool == "google_maps":
        return " · ".join(as_text(place.get("name")) for item in items for place in as_objects(item.get("places")))
    if tool in _OWN_TOOLS and result not in (None, [], {}):
        return one_line(" ".join(as_text(item.get("text")) for item in items).strip() or result)
    return ""


def _without_suggestions(result: object) -> object:
    """Search Suggestions are HTML, and have a frame of their own."""
    if isinstance(result, list):
        return [kept for item in result if (kept := _without_suggestions(item)) != {}]
    if isinstance(result, dict):
        return {name: value for name, value in result.items() if name not in ("search_suggestions", "rendered_content")}
    return result
