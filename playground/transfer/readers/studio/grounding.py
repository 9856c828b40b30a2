"""AI Studio's footnotes as the API's `groundingMetadata`. Both count UTF-8 bytes."""

from urllib.parse import parse_qs

from playground.gemini.json_types import JsonObject, as_count, as_list, as_objects, as_text, without_unset

_REDIRECTS = ("https://www.google.com/url", "https://google.com/url")


class Grounding:
    def __init__(self) -> None:
        self._sources: list[JsonObject] = []
        self._numbers: dict[str, int] = {}
        self._supports: list[JsonObject] = []
        self._queries: list[str] = []

    def add(self, stated: JsonObject, offset: int) -> None:
        """`offset` is where the chunk's text starts in the whole answer."""
        footnotes = {
            as_count(source.get("referenceNumber")): self._number(source)
            for source in as_objects(stated.get("groundingSources"))
        }
        for segment in as_objects(stated.get("corroborationSegments")):
            footnote = as_count(segment.get("footnoteNumber"))
            number = footnotes[footnote] if footnote and footnote in footnotes else self._number(segment)
            end = offset + as_count(segment.get("index"))
            self._supports.append({"segment": {"endIndex": end}, "groundingChunkIndices": [number]})
        self._queries += filter(as_text, as_list(stated.get("webSearchQueries")))

    def fields(self) -> JsonObject:
        metadata = {
            "groundingChunks": self._sources,
            "groundingSupports": self._supports,
            "webSearchQueries": self._queries,
        }
        return without_unset({"groundingMetadata": without_unset(metadata) or None})

    def _number(self, source: JsonObject) -> int:
        uri = as_text(source.get("uri"))
        address, _mark, query = uri.partition("?")
        if address in _REDIRECTS:
            uri = parse_qs(query).get("q", [uri])[0]
        if uri not in self._numbers:
            self._numbers[uri] = len(self._sources)
            self._sources.append({"web": without_unset({"uri": uri, "title": as_text(source.get("title"))})})
        return self._numbers[uri]
