import itertools
import json

import httpx
import pytest

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import UpstreamError
from playground.gemini.model_list import MOST_MODELS, MOST_PAGES, list_models


async def listed(page_for):
    """`page_for` maps a page token to a body, or to None for a 404. Returns the models and the tokens asked for."""
    tokens = []

    def answer(request):
        tokens.append(request.url.params.get("pageToken"))
        page = page_for(tokens[-1])
        return httpx.Response(404, json={"detail": "Not Found"}) if page is None else httpx.Response(200, json=page)

    async with httpx.AsyncClient(transport=httpx.MockTransport(answer)) as client:
        return await list_models(client, Endpoint("http://upstream.test", "key")), tokens


@pytest.mark.parametrize("files", [["models/list.json"], ["models/list-paged-1.json", "models/list-paged-2.json"]])
async def test_recorded_lists_read_as_expected(recordings, files):
    expected = {entry["file"]: entry["expected"] for entry in json.loads((recordings / "index.json").read_bytes())}
    pages = [json.loads((recordings / file).read_bytes()) for file in files]
    page_tokens = [None, *(expected[file]["next_page_token"] for file in files[:-1])]

    models, tokens = await listed(dict(zip(page_tokens, pages, strict=True)).get)

    entries = [entry for page in pages for entry in page["models"]]
    others = [entry for entry in entries if "generateContent" not in entry["supportedGenerationMethods"]]
    assert tokens == page_tokens
    assert len(models) + len(others) == sum(expected[file]["models"] for file in files)
    assert not {entry["name"] for entry in others} & {f"models/{model_id}" for model_id in models}
    assert models["gemini-2.5-flash"] == {
        "display_name": "Gemini 2.5 Flash",
        "input_token_limit": 1_048_576,
        "output_token_limit": 65_536,
        "thinks": True,
    }


async def test_pages_are_joined_and_only_generating_models_kept():
    pages = {
        None: {
            "models": [
                {"name": "models/a", "supportedGenerationMethods": ["generateContent"], "thinking": False},
                {"name": "models/embedder", "supportedGenerationMethods": ["embedContent"]},
            ],
            "nextPageToken": "x+y/=&",
        },
        "x+y/=&": {"models": [{"name": "vendor/b", "inputTokenLimit": 8192}]},
    }
    assert (await listed(pages.get))[0] == {"a": {"thinks": False}, "vendor/b": {"input_token_limit": 8192}}


async def test_odd_entries_are_passed_over():
    odd = [None, 7, {}, {"name": 3}, {"name": "a\x00b"}, {"name": "x" * 999}]
    page = {"models": [*odd, {"name": "ok", "displayName": [], "inputTokenLimit": "many", "thinking": "yes"}]}
    assert (await listed(lambda token: page))[0] == {"ok": {}}


async def test_a_looping_token_ends_the_list():
    models, tokens = await listed(lambda token: {"models": [{"name": "a"}], "nextPageToken": "again"})
    assert (list(models), tokens) == (["a"], [None, "again"])


async def test_an_endless_list_is_bounded():
    numbers = map(str, itertools.count())
    assert len((await listed(lambda token: {"nextPageToken": next(numbers)}))[1]) == MOST_PAGES
    huge = {"models": [{"name": next(numbers)} for _ in range(MOST_MODELS + 1)], "nextPageToken": "more"}
    models, tokens = await listed(lambda token: huge)
    assert (len(models), tokens) == (MOST_MODELS, [None])


async def test_a_404_means_no_list_but_only_on_the_first_page():
    assert (await listed({}.get))[0] == {}
    with pytest.raises(UpstreamError):
        await listed({None: {"models": [{"name": "a"}], "nextPageToken": "gone"}}.get)
