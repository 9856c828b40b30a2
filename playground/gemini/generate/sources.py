"""The sources that a candidate's metadata names."""

from playground.gemini.grounding import Review, Source
from playground.gemini.json_types import JsonObject, as_count, as_list, as_object, as_objects, as_text, without_unset


def chunk_source(chunk: JsonObject) -> Source | None:
    """None for an empty chunk, which Google does send, and for a kind that we do not know."""
    if web := as_object(chunk.get("web")):
        return Source("web", _first_text(web, "title", "domain"), _first_text(web, "uri"))
    if image := as_object(chunk.get("image")):
        # The page that holds an image is what has to be credited.
        return Source("image", _first_text(image, "title", "domain"), _first_text(image, "sourceUri", "imageUri"))
    if place := as_object(chunk.get("maps")):
        title, uri, excerpt = (_first_text(place, name) for name in ("title", "uri", "text"))
        return Source("place", title, uri, excerpt, reviews=_reviews(as_object(place.get("placeAnswerSources"))))
    if file := as_object(chunk.get("retrievedContext")):
        return Source(
            "file",
            _first_text(file, "title", "documentName", "fileSearchStore"),
            _first_text(file, "uri"),
            _first_text(file, "text"),
            as_count(file.get("pageNumber")) or None,
            {_first_text(entry, "key"): _metadata_value(entry) for entry in as_objects(file.get("customMetadata"))},
        )
    return None


def recited_source(citation: JsonObject) -> Source | None:
    title, uri, licence = (_first_text(citation, name) for name in ("title", "uri", "license"))
    if not (title or uri or licence):
        return None
    return Source("recitation", title, uri, metadata=without_unset({"license": licence}))


def _reviews(answer_sources: JsonObject) -> list[Review]:
    return [
        Review(
            _first_text(snippet, "title") or _first_text(as_object(snippet.get("authorAttribution")), "displayName"),
            _first_text(snippet, "googleMapsUri"),
            _first_text(snippet, "review"),
        )
        for snippet in as_objects(answer_sources.get("reviewSnippets") or answer_sources.get("reviewSnippet"))
    ]


def _metadata_value(entry: JsonObject) -> object:
    if "stringListValue" in entry:
        return as_list(as_object(entry["stringListValue"]).get("values"))
    return entry.get("stringValue", entry.get("numericValue"))


def _first_text(holder: JsonObject, *names: str) -> str:
    return next((text for name in names if (text := as_text(holder.get(name)))), "")
