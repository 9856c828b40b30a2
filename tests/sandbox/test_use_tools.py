import json

import pytest

SEARCH = {"google_search": {"search_types": {"web_search": {}, "image_search": {}}}}
FILES = {"file_search": {"file_search_store_names": ["fileSearchStores/notes"]}}
SECRET = "Bearer not-to-be-echoed"
WEATHER = {"functionDeclarations": [{"name": "get_weather"}]}


def mcp(**transport):
    return {"mcpServers": [{"name": "tickets", "streamableHttpTransport": {"url": "https://example.com", **transport}}]}


def cited(text, grounding):
    """Each support's words, once they are seen to lie at its byte offsets."""
    for support in grounding.grounding_supports:
        segment = support.segment
        assert text.encode()[segment.start_index or 0 : segment.end_index].decode() == segment.text
        assert max(support.grounding_chunk_indices) < len(grounding.grounding_chunks)
    return [support.segment.text for support in grounding.grounding_supports]


@pytest.mark.parametrize("tool", [SEARCH, FILES, {"google_maps": {}}, {"url_context": {}}])
@pytest.mark.parametrize(("prompt", "stop"), [("What is new at {}?", "."), ("请总结{}的新闻。", "。")])
async def test_citations_lie_at_their_byte_offsets_whole_and_streamed(google, tool, prompt, stop):
    prompt = prompt.format("https://example.com/a_b")
    whole = await google.whole(prompt, "seed=1", tools=[tool])
    chunks = await google.chunks(prompt, "seed=1", tools=[tool])

    grounding = whole.candidates[0].grounding_metadata
    assert "".join(chunk.text or "" for chunk in chunks) == whole.text
    assert chunks[-1].candidates[0].grounding_metadata == grounding
    assert {sentence[-1] for sentence in cited(whole.text, grounding)} == {stop}


async def test_a_reply_that_is_cut_or_continued_cites_only_its_own_text(google, api):
    stopped = await google.whole("News", tools=[SEARCH], stop_sequences=["figures"])
    assert len(cited(stopped.text, stopped.candidates[0].grounding_metadata)) == 1

    tools = {"tools": [{"googleSearch": {}}]}
    first = await api.ask("News", "continue=3", extra=tools)
    second = await api.ask(
        "News", "continue=3", extra=tools | {"continuationToken": first.candidate["continuationToken"]}
    )
    grounding = second.candidate["groundingMetadata"]
    for support in grounding["groundingSupports"]:
        segment = support["segment"]
        assert second.text.encode()[segment.get("startIndex", 0) : segment["endIndex"]].decode() == segment["text"]
    assert grounding["groundingChunks"]


async def test_search_gives_queries_sources_and_suggestions_that_keep_the_prompt_as_text(google):
    grounding = (await google.whole("<b>tea</b>", tools=[SEARCH])).candidates[0].grounding_metadata

    assert grounding.web_search_queries[0] == grounding.image_search_queries[0] == "<b>tea</b>"
    assert [bool(chunk.web) for chunk in grounding.grounding_chunks] == [True, True, True, False]
    assert grounding.grounding_chunks[-1].image.image_uri.startswith("https://example.org/")
    html = grounding.search_entry_point.rendered_content
    assert html.startswith("<style>")
    assert '<a class="chip" href="https://example.com/search?q=%3Cb%3Etea%3C%2Fb%3E">&lt;b&gt;tea' in html


async def test_each_url_gets_a_status(google):
    urls = [f"https://example.com/{path}" for path in ("news", "paywall", "unsafe", "missing")]
    reply = await google.whole(f"Read {', '.join(urls)}.", tools=[{"url_context": {}}])

    fetched = reply.candidates[0].url_context_metadata.url_metadata
    assert [entry.retrieved_url for entry in fetched] == urls
    statuses = [entry.url_retrieval_status.value.rpartition("_")[2] for entry in fetched]
    assert statuses == ["SUCCESS", "PAYWALL", "UNSAFE", "ERROR"]
    assert reply.usage_metadata.tool_use_prompt_token_count


async def test_places_have_reviews_and_files_have_pages_and_metadata(google):
    near = {"retrieval_config": {"lat_lng": {"latitude": 38.7, "longitude": -9.1}}}
    reply = await google.whole("Lunch?", tools=[{"google_maps": {}}, FILES], tool_config=near)

    place, _, file, _ = reply.candidates[0].grounding_metadata.grounding_chunks
    assert "38.7, -9.1" in reply.text
    assert "coffee" in place.maps.place_answer_sources.review_snippets[0].review
    context = file.retrieved_context
    assert f"Page {context.page_number} of **{context.title}**" in reply.text
    assert context.file_search_store == "fileSearchStores/notes"
    assert [entry.string_value or entry.numeric_value for entry in context.custom_metadata] == ["Operations", 2025]


@pytest.mark.parametrize(("prompt", "outcome"), [("Add up", "OUTCOME_OK"), ("Make it fail", "OUTCOME_FAILED")])
async def test_code_comes_with_its_output(google, prompt, outcome):
    code, result, _ = (await google.whole(prompt, tools=[{"code_execution": {}}])).parts

    assert "not executed" in code.executable_code.code
    assert result.code_execution_result.id == code.executable_code.id
    assert result.code_execution_result.outcome == outcome


async def test_mcp_names_the_server_and_its_headers_but_never_their_values(api, google):
    tool = mcp(headers={"Authorization": SECRET})
    call, response, _ = (await google.whole("Open tickets", tools=[tool])).parts
    refused = await api.ask(extra={"tools": [mcp(headers=SECRET)]})

    assert call.tool_call.args["server_name"] == "tickets"
    assert json.loads(response.tool_response.response["result"])["header_names"] == ["Authorization"]
    assert refused.status == 400
    assert SECRET not in refused.raw + (await api.ask(extra={"tools": [tool]})).raw


async def test_tools_mixed_with_functions_are_signed_parts_that_must_come_back_signed(api, google):
    config = {"tools": [{"googleSearch": {}}, WEATHER], "toolConfig": {"includeServerSideToolInvocations": True}}
    prompt = "Search, then get_weather"
    call, response, _, function = (await google.whole(prompt, **config)).parts
    assert call.tool_call.tool_type == response.tool_response.tool_type == "GOOGLE_SEARCH_WEB"
    assert function.function_call.name == "get_weather"

    parts = (await api.ask(prompt, stream=False, extra=config)).parts
    contents = [
        {"role": "user", "parts": [{"text": f"{prompt} [sandbox: rate=0]"}]},
        {"role": "model", "parts": parts},
        {"role": "user", "parts": [{"functionResponse": {"name": "get_weather", "response": {"sky": "clear"}}}]},
    ]
    assert "clear" in (await api.send({"contents": contents, **config})).text
    del parts[1]["thoughtSignature"]
    assert "missing a `thought_signature`" in (await api.send({"contents": contents, **config})).error["message"]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"tools": [{"googleSearch": {"engine": 1}}]}, 'Unknown name "engine"'),
        ({"tools": [{"googleSearchRetrieval": {}}]}, "use the google_search tool"),
        ({"tools": [{"retrieval": {}}]}, 'Unknown name "retrieval"'),
        ({"tools": [{"urlContext": {}}]}, "exceeds the limit (21 > 20)"),
        ({"tools": [{"fileSearch": {}}]}, "file_search_store_names"),
        ({"tools": [{"fileSearch": {"fileSearchStoreNames": ["notes"]}}]}, "fileSearchStores/"),
        ({"tools": [{"fileSearch": {"fileSearchStoreNames": ["fileSearchStores/a"], "topK": 0}}]}, "top_k"),
        ({"tools": [{"computerUse": {"environment": "browser"}}]}, "TYPE_ENUM"),
        ({"tools": [mcp(url="")]}, "an HTTP URL"),
        ({"tools": [{"codeExecution": {}}, WEATHER]}, "include_server_side_tool_invocations"),
        ({"toolConfig": {"retrievalConfig": {"latLng": {"latitude": 91}}}}, "[-90, 90]"),
    ],
)
async def test_bad_tools_are_refused(api, extra, message):
    answer = await api.ask(" ".join(f"https://example.com/{number}" for number in range(21)), extra=extra)

    assert answer.status == 400
    assert message in answer.error["message"]
