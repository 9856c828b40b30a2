"""The work of built-in tools, and citations, in the fields of Interactions."""

from playground.sandbox.errors import Json
from playground.sandbox.script.findings import Citation, Source, ToolUse


def tool_payloads(use: ToolUse) -> tuple[str, Json, Json]:
    """The stem of the two step types, what the call holds and what the result holds."""
    asked: Json = {"arguments": {"queries": [*use.queries, *use.image_queries]}}
    outcome = {"is_error": use.failed}
    match use.kind:
        case "search":
            call = asked | {"search_type": "web_search" if use.queries else "image_search"}
            return "google_search", call, {"result": [{"search_suggestions": use.suggestions}], **outcome}
        case "url_context":
            fetched = [{"url": url, "status": status} for url, status in use.urls.items()]
            return "url_context", {"arguments": {"urls": list(use.urls)}}, {"result": fetched, **outcome}
        case "code":
            call = {"arguments": {"language": "python", "code": use.code}}
            return "code_execution", call, {"result": use.output, **outcome}
        case "maps":
            return "google_maps", asked, {"result": [{"places": [_place(source) for source in use.sources]}]}
        case "file_search":
            return "file_search", {}, {"result": []}
        case "mcp":
            names = {"name": use.name, "server_name": use.server}
            return "mcp_server_tool", {**names, "arguments": use.arguments}, {**names, "result": use.output}
        case "retrieval":
            return "retrieval", asked | {"retrieval_type": "vertex_ai_search"}, outcome


def annotations(citation: Citation) -> list[Json]:
    return [{"start_index": citation.start, "end_index": citation.end, **_cited(source)} for source in citation.sources]


def _cited(source: Source) -> Json:
    if source.kind == "place":
        return _place(source) | {"type": "place_citation"}
    if source.kind == "file":
        file = {"document_uri": source.uri, "file_name": source.title, "source": source.excerpt}
        extra = {"page_number": source.page, "custom_metadata": source.metadata}
        return file | {name: value for name, value in extra.items() if value} | {"type": "file_citation"}
    image = {"image_url": source.image_uri} if source.image_uri else {}
    return {"url": source.uri, "title": source.title, **image, "type": "url_citation"}


def _place(source: Source) -> Json:
    reviews = [{"review_id": review.id, "title": review.title, "url": review.uri} for review in source.reviews]
    return {"place_id": source.place_id, "name": source.title, "url": source.uri, "review_snippets": reviews}
