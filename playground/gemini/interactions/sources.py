"""What an answer rests on, from its annotations and the steps of its tools."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from playground.gemini.grounding import Citation, FetchedUrl, Grounding, Review, Source
from playground.gemini.interactions.contents import arguments_of, listed
from playground.gemini.interactions.steps import Step
from playground.gemini.json_types import JsonObject, as_count, as_object, as_text
from playground.gemini.offsets import CitedText
from playground.gemini.reply import Block, Text


def grounding_of(steps: list[Step], blocks: list[Block]) -> Grounding:
    sources = _Sources()
    grounding = Grounding(sources.listed, _citations(steps, blocks, sources))
    for step in steps:
        if not step.has_content:
            _add_tool_step(step.whole(), grounding, sources)
    grounding.queries = list(dict.fromkeys(grounding.queries))
    grounding.fetched = list(dict.fromkeys(grounding.fetched))
    grounding.suggestions = list(dict.fromkeys(grounding.suggestions))
    return grounding


class _Sources:
    def __init__(self) -> None:
        self.listed: list[Source] = []
        self._positions: dict[object, int] = {}

    def add(self, source: Source) -> int:
        identity = source.kind, source.uri or source.title, source.page, source.excerpt
        position = self._positions.setdefault(identity, len(self.listed))
        if position == len(self.listed):
            self.listed.append(source)
        else:
            known = self.listed[position]
            known.title = known.title or source.title
            known.reviews = list(dict.fromkeys(known.reviews + source.reviews))
        return position


def _citations(steps: list[Step], blocks: list[Block], sources: _Sources) -> list[Citation]:
    """Offsets count from the start of their own text, and a block may hold several texts."""
    texts = [(at, len(b.text)) for at, b in enumerate(blocks) if isinstance(b, Text) and not b.is_thought]
    starts = [0, *accumulate(length for _, length in texts)]
    cited: dict[int, dict[int, None]] = {}
    before = 0
    for item in (item for step in steps if step.type != "thought" for item in step.items):
        text, annotations = "".join(item.pieces), listed(item.whole().get("annotations"))
        offsets = CitedText([(0, text if annotations else "")])
        for annotation in annotations:
            if source := _source(annotation):
                position = sources.add(source)
                if place := offsets.locate(as_count(annotation.get("end_index")) or 4 * len(text)):
                    cited.setdefault(before + place[1], {})[position] = None
        before += len(text)
    ends = ((end, bisect_left(starts, end) - 1) for end in sorted(cited))
    return [Citation(texts[at][0], end - starts[at], tuple(cited[end])) for end, at in ends]


def _source(annotation: JsonObject) -> Source | None:
    url, title = as_text(annotation.get("url")), as_text(annotation.get("title"))
    match annotation.get("type"):
        case "url_citation" if url or title:
            return Source("image" if annotation.get("image_url") else "web", title, url)
        case "place_citation":
            return _place(annotation)
        case "file_citation":
            return Source(
                "file",
                as_text(annotation.get("file_name")),
                as_text(annotation.get("document_uri")),
                as_text(annotation.get("source")),
                as_count(annotation.get("page_number")) or None,
                as_object(annotation.get("custom_metadata")),
            )
    return None


def _place(place: JsonObject) -> Source:
    reviews = [
        Review(as_text(review.get("title")), as_text(review.get("url")), as_text(review.get("text")))
        for review in listed(place.get("review_snippets"))
    ]
    title = as_text(place.get("name")) or as_text(place.get("place_id"))
    return Source("place", title, as_text(place.get("url")), reviews=reviews)


def _add_tool_step(step: JsonObject, grounding: Grounding, sources: _Sources) -> None:
    results = listed(step.get("result"))
    match step.get("type"):
        case "google_search_call" | "google_maps_call" | "retrieval_call":
            grounding.queries += _texts(arguments_of(step)[0].get("queries"))
        case "google_search_result":
            grounding.suggestions += _texts([result.get("search_suggestions") for result in results])
        case "url_context_result":
            fetched = (FetchedUrl(as_text(each.get("url")), as_text(each.get("status")).lower()) for each in results)
            grounding.fetched += (each for each in fetched if each.url)
        case "google_maps_result":
            for result in results:
                for place in listed(result.get("places")):
                    sources.add(_place(place))


def _texts(value: object) -> Iterator[str]:
    return filter(None, map(as_text, value if isinstance(value, list) else [value]))
