"""A candidate's `groundingMetadata` and `urlContextMetadata`."""

from playground.sandbox.errors import Json
from playground.sandbox.script.findings import Citation, Source, ToolUse
from playground.sandbox.script.pieces import Piece, citations_in


def grounding_fields(pieces: list[Piece]) -> Json:
    uses = [piece.tool for piece in pieces if piece.tool]
    if not uses and not any(piece.claim for piece in pieces):
        return {}
    citations = citations_in(pieces)
    sources = [source for use in uses for source in use.sources]
    # After a continuation, the tool that found a source belongs to an earlier response.
    for citation in citations:
        sources += [source for source in citation.sources if source not in sources]
    grounding = _filled(
        searchEntryPoint=_filled(renderedContent="".join(use.suggestions for use in uses)),
        groundingChunks=[_chunk(source) for source in sources],
        groundingSupports=[_support(citation, sources) for citation in citations],
        webSearchQueries=[query for use in uses if use.kind in ("search", "maps") for query in use.queries],
        imageSearchQueries=[query for use in uses for query in use.image_queries],
    )
    urls = [entry for use in uses for entry in url_metadata(use)]
    return _filled(groundingMetadata=grounding, urlContextMetadata=_filled(urlMetadata=urls))


def url_metadata(use: ToolUse) -> list[Json]:
    return [
        {"retrievedUrl": url, "urlRetrievalStatus": f"URL_RETRIEVAL_STATUS_{status.upper()}"}
        for url, status in use.urls.items()
    ]


def _filled(**fields: object) -> Json:
    """Protobuf's JSON leaves out what is empty or zero."""
    return {name: value for name, value in fields.items() if value}


def _support(citation: Citation, sources: list[Source]) -> Json:
    return {
        "segment": _filled(startIndex=citation.start, endIndex=citation.end, text=citation.text),
        "groundingChunkIndices": [sources.index(source) for source in citation.sources],
    }


def _chunk(source: Source) -> Json:
    link = {"uri": source.uri, "title": source.title}
    match source.kind:
        case "web":
            return {"web": link}
        case "image":
            return {"image": {"sourceUri": source.uri, "imageUri": source.image_uri, "title": source.title}}
        case "place":
            snippets = [
                {"reviewId": review.id, "googleMapsUri": review.uri, "title": review.title, "review": review.text}
                for review in source.reviews
            ]
            return {"maps": {**link, "placeId": source.place_id, "placeAnswerSources": {"reviewSnippets": snippets}}}
        case "file":
            metadata = [
                {"key": key, "stringValue" if isinstance(value, str) else "numericValue": value}
                for key, value in source.metadata.items()
            ]
            found = {"text": source.excerpt, "fileSearchStore": source.store, "pageNumber": source.page}
            return {"retrievedContext": {**link, **found, "customMetadata": metadata}}
