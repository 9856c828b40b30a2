import copy
import json

import pytest

from playground.gemini.grounding import Citation, FetchedUrl, Review, Source
from playground.gemini.prompts import inline_part, linked_part
from playground.gemini.reply import Media, Text, ToolCall, ToolResult
from tests.support.recordings import each_recording, folded, parts_of, play

CODE = {"executableCode": {"language": "PYTHON", "code": "1"}}
SIGNED, THOUGHT = {"thoughtSignature": "QUJD"}, {"text": "Hm", "thought": True}
GROUNDED = ("search", "file-search", "maps", "url-context")


def response(*parts, **fields):
    parts = [{"text": part} if isinstance(part, str) else part for part in parts]
    return {"candidates": [{"content": {"parts": parts}} | fields]}


def web(name):
    return {"web": {"uri": f"https://{name}.example/", "title": name}}


def cites(*indices, chunks=None, **segment):
    support = {"segment": segment, "groundingChunkIndices": list(indices)}
    return {"groundingChunks": [web("a")] if chunks is None else chunks, "groundingSupports": [support]}


def concluded(*responses):
    """The candidate, once it is seen to have the same grounding when it is stored and folded again."""
    before = copy.deepcopy(responses)
    live = folded(*responses)
    stored = folded(json.loads(json.dumps(live.content())))
    for fold in (live, live, stored):
        fold.conclude()
    assert (stored.reply.leading.grounding, responses) == (live.reply.leading.grounding, before)
    return live.reply.leading


@each_recording(lambda entry: entry["file"].startswith(tuple(f"generate/{name}" for name in GROUNDED)))
async def test_each_recorded_citation_follows_its_words(recordings, entry):
    played = await play((recordings / entry["file"]).read_bytes())
    candidate = concluded(*map(json.loads, played.texts))
    metadata = played.fold.content()["candidates"][0]["groundingMetadata"]
    chunks, grounding = metadata["groundingChunks"], candidate.grounding
    quotes = [
        support["segment"]["text"]
        for support in metadata["groundingSupports"]
        if any(index < len(chunks) and chunks[index] for index in support["groundingChunkIndices"])
    ]
    assert bool(quotes) == any(chunks)
    for citation, quote in zip(grounding.citations, quotes, strict=True):
        assert candidate.blocks[citation.block].text[: citation.end].endswith(quote)
        assert all(grounding.sources[number].title for number in citation.sources)
    assert grounding.queries == metadata.get("webSearchQueries", [])
    if entry_point := metadata.get("searchEntryPoint"):
        assert entry_point["renderedContent"] in grounding.suggestions


def test_offsets_count_bytes():
    candidate = concluded(response("東京で"), response("す。Next.", groundingMetadata=cites(0, endIndex=15)))
    assert candidate.grounding.citations == [Citation(0, 5, (0,))]


@pytest.mark.parametrize(
    ("parts", "segment", "place"),
    [
        (["Intro. ", "東京です。Next."], {"partIndex": 1, "endIndex": 15}, (0, 12)),
        ([THOUGHT, "東京です。Next."], {"partIndex": 1, "endIndex": 15}, (1, 5)),
        (["", "One.", CODE, "Two. More"], {"partIndex": 3, "endIndex": 4}, (2, 4)),
        (["One.", CODE, "Two."], {"partIndex": 0, "endIndex": 5}, (0, 4)),
        ([THOUGHT, "One.", CODE, "Two. More"], {"endIndex": 8}, (3, 4)),
        (["One. Two."], {"partIndex": 9, "endIndex": 4}, (0, 4)),
    ],
)
def test_a_whole_response_may_count_within_a_part(parts, segment, place):
    candidate = concluded(response(*parts, groundingMetadata=cites(0, **segment)))
    assert candidate.grounding.citations == [Citation(*place, (0,))]


def test_a_stream_counts_across_its_text_and_its_chunks():
    first = response("One. ", groundingMetadata=cites(0, endIndex=4))
    last = response("Two.", SIGNED, groundingMetadata=cites(2, 0, 9, chunks=[{}, web("b")], partIndex=1, endIndex=9))
    grounding = concluded(first, last).grounding
    assert [source.title for source in grounding.sources] == ["a", "b"]
    assert grounding.citations == [Citation(0, 4, (0,)), Citation(0, 9, (0, 1))]


def test_each_kind_of_source_keeps_its_details():
    metadata = [{"key": "year", "numericValue": 0}, {"key": "tags", "stringListValue": {"values": ["a"]}}]
    reviews = {"reviewSnippets": [{"title": "Jo", "googleMapsUri": "r", "review": "Good"}]}
    chunks = [
        {"image": {"title": "Cat", "sourceUri": "page", "imageUri": "picture"}},
        {"retrievedContext": {"title": "a.pdf", "text": "Words", "pageNumber": 3, "customMetadata": metadata}},
        {"maps": {"title": "Cafe", "uri": "m", "placeAnswerSources": reviews}},
    ]
    recited = {"citationSources": [{"endIndex": end, "uri": "u", "license": "mit"} for end in (1, 2)]}
    fetched = {"urlMetadata": [{"retrievedUrl": "u", "urlRetrievalStatus": "URL_RETRIEVAL_STATUS_PAYWALL"}]}
    fields = {"groundingMetadata": {"groundingChunks": chunks}, "citationMetadata": recited}
    grounding = concluded(response(urlContextMetadata=fetched), response("Hi", **fields)).grounding
    assert grounding.sources == [
        Source("image", "Cat", "page"),
        Source("file", "a.pdf", excerpt="Words", page=3, metadata={"year": 0, "tags": ["a"]}),
        Source("place", "Cafe", "m", reviews=[Review("Jo", "r", "Good")]),
        Source("recitation", uri="u", metadata={"license": "mit"}),
    ]
    assert grounding.citations == [Citation(0, 1, (3,)), Citation(0, 2, (3,))]
    assert grounding.fetched == [FetchedUrl("u", "paywall")]


def test_a_tool_at_work_is_shown_without_its_search_suggestions():
    search = {"toolType": "GOOGLE_SEARCH_WEB"}
    call, result = search | {"args": {"queries": ["q"]}}, search | {"response": {"search_suggestions": "<p>"}}
    candidate = concluded(response({"toolCall": call}, {"toolResponse": result}))
    assert candidate.blocks == [ToolCall("google_search", {"queries": ["q"]}), ToolResult("google_search", {})]
    assert candidate.grounding.suggestions == ["<p>"]


def test_media_may_be_a_link_or_a_thought():
    sketch = inline_part(1, "image/png") | {"thought": True}
    assert concluded(response(sketch, linked_part("https://a.example/v", "video/mp4"))).blocks == [
        Media("1", "image/png", is_thought=True),
        Media("", "video/mp4", "https://a.example/v"),
    ]


@pytest.mark.parametrize("data", ["", "QUJD"])
def test_media_that_is_no_stored_file_leaves_only_its_signature(data):
    audio = {"inlineData": {"mimeType": "audio/l16", "data": data}}
    fold = folded(response("a", audio, "b", audio | SIGNED))
    assert fold.reply.leading.blocks == [Text(False, ["a", "b"])]
    assert parts_of(fold) == [{"text": "ab"}, {"text": ""} | SIGNED]


@pytest.mark.parametrize(("source", "tool"), [(web("a"), "google_search"), ({"maps": {"uri": "m"}}, "google_maps")])
def test_usage_counts_modalities_and_each_query_once(source, tool):
    details = [{"modality": "TEXT", "tokenCount": 2}, {"modality": "IMAGE", "tokenCount": 7}]
    usage = {"usageMetadata": {"promptTokenCount": 9, "promptTokensDetails": details}}
    event = response("a", groundingMetadata={"webSearchQueries": ["q", "r", ""], "groundingChunks": [source]}) | usage
    fold = folded(event, event)
    fold.start_exchange()
    fold.feed(response("b") | usage)
    assert [each.grounding for each in fold.usages()] == [{tool: 2}, {}]
    assert fold.usages()[0].by_modality == {("input", "text"): 2, ("input", "image"): 7}
