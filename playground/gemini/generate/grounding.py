"""What a candidate's metadata says that its answer rests on."""

from collections import Counter
from collections.abc import Iterable, Sequence

from playground.gemini.generate.parts import SUGGESTIONS_FIELD, answer_text
from playground.gemini.generate.sources import chunk_source, recited_source
from playground.gemini.grounding import Citation, FetchedUrl, Grounding, Source
from playground.gemini.json_types import JsonObject, as_count, as_list, as_object, as_objects, as_text
from playground.gemini.offsets import CitedText, utf8
from playground.gemini.reply import Block, Text

_SEARCH_QUERIES = ("webSearchQueries", "imageSearchQueries")


def read_grounding(fields: JsonObject, parts: Sequence[JsonObject], blocks: Sequence[Block]) -> Grounding:
    """`fields` are the candidate's. Their offsets run across its whole answer."""
    metadata, recited = as_object(fields.get("groundingMetadata")), as_object(fields.get("citationMetadata"))
    cited = _Cited(blocks)
    chunks = [cited.number(chunk_source(as_object(chunk))) for chunk in as_list(metadata.get("groundingChunks"))]
    for support in as_objects(metadata.get("groundingSupports")):
        indices = as_list(support.get("groundingChunkIndices"))
        numbers = [chunks[index] for index in indices if type(index) is int and 0 <= index < len(chunks)]
        cited.mark(as_object(support.get("segment")), numbers)
    for citation in as_objects(recited.get("citationSources")) + as_objects(recited.get("citations")):
        cited.mark(citation, [cited.number(recited_source(citation))])
    return Grounding(
        cited.sources,
        cited.citations(),
        _distinct(query for name in (*_SEARCH_QUERIES, "retrievalQueries") for query in as_list(metadata.get(name))),
        _fetched(as_object(fields.get("urlContextMetadata"))),
        _suggestions(metadata, parts),
    )


def tool_uses(fields: JsonObject) -> Counter[str]:
    """This protocol states no counts, but each distinct query is billed. Those of Maps are listed as searches."""
    metadata = as_object(fields.get("groundingMetadata"))
    queries = sum(len(_distinct(as_list(metadata.get(name)))) for name in _SEARCH_QUERIES)
    kinds = {kind for chunk in as_objects(metadata.get("groundingChunks")) for kind, value in chunk.items() if value}
    if "maps" not in kinds:
        return +Counter(google_search=queries)
    if kinds & {"web", "image"}:
        return +Counter(google_search=queries, google_maps=1)
    return Counter(google_maps=queries or 1)


def across_the_answer(support: JsonObject, spans: Sequence[range]) -> JsonObject:
    """The support with offsets into the joined answer. A part's index would not survive the joining of parts."""
    segment = dict(as_object(support.get("segment")))
    if "partIndex" not in segment:
        return support
    index = as_count(segment.pop("partIndex"))
    if index < len(spans) and (span := spans[index]):
        for name in ("startIndex", "endIndex"):
            segment[name] = min(span.start + as_count(segment.get(name)), span.stop)
    return support | {"segment": segment}


def byte_spans(parts: Sequence[JsonObject]) -> list[range]:
    """Where each part lies in the joined answer."""
    spans, end = [], 0
    for part in parts:
        start, end = end, end + len(utf8(answer_text(part)))
        spans.append(range(start, end))
    return spans


class _Cited:
    """Gathers sources and markers, each once."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.sources: list[Source] = []
        self._blocks = blocks
        self._numbers: dict[str, int] = {}
        self._marks: list[tuple[JsonObject, list[int]]] = []

    def number(self, source: Source | None) -> int | None:
        if source is None:
            return None
        number = self._numbers.setdefault(repr(source), len(self.sources))
        if number == len(self.sources):
            self.sources.append(source)
        return number

    def mark(self, segment: JsonObject, numbers: Iterable[int | None]) -> None:
        known = [number for number in numbers if number is not None]
        if known and (segment.get("endIndex") or segment.get("text")):
            self._marks.append((segment, known))

    def citations(self) -> list[Citation]:
        if not self._marks:
            return []
        text = CitedText((at, b.text) for at, b in enumerate(self._blocks) if isinstance(b, Text) and not b.is_thought)
        by_place: dict[tuple[int, int], set[int]] = {}
        for segment, numbers in self._marks:
            if place := text.locate(as_count(segment.get("endIndex")), as_text(segment.get("text"))):
                by_place.setdefault(place, set()).update(numbers)
        return [Citation(*place, tuple(sorted(by_place[place]))) for place in sorted(by_place)]


def _fetched(metadata: JsonObject) -> list[FetchedUrl]:
    statuses = {
        as_text(entry.get("retrievedUrl")): as_text(entry.get("urlRetrievalStatus")).lower()
        for entry in as_objects(metadata.get("urlMetadata"))
    }
    return [FetchedUrl(url, status.removeprefix("url_retrieval_status_")) for url, status in statuses.items() if url]


def _suggestions(metadata: JsonObject, parts: Sequence[JsonObject]) -> list[str]:
    results = (as_object(as_object(part.get("toolResponse")).get("response")) for part in parts)
    entry_point = as_object(metadata.get("searchEntryPoint"))
    return _distinct([*(result.get(SUGGESTIONS_FIELD) for result in results), entry_point.get("renderedContent")])


def _distinct(values: Iterable[object]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(as_text, values))))
