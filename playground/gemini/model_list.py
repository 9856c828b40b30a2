"""An upstream's own list of models."""

import asyncio
from urllib.parse import urlencode

import httpx

from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.facts import normalise_model_id
from playground.gemini.json_types import JsonObject, as_count, as_objects, as_text
from playground.gemini.transport import fetch_object

PAGE_SIZE = 1000
MOST_PAGES = 20
MOST_MODELS = 1000
NAME_CHARACTERS = 200
LIST_SECONDS = 30


async def list_models(client: httpx.AsyncClient, endpoint: Endpoint) -> dict[str, JsonObject]:
    """The facts stated for each model that generates content, by id. Empty when the upstream has no list."""
    try:
        async with asyncio.timeout(LIST_SECONDS):
            return await _read_pages(client, endpoint)
    except TimeoutError:
        raise UpstreamError(Failure(Kind.TIMEOUT)) from None


async def _read_pages(client: httpx.AsyncClient, endpoint: Endpoint) -> dict[str, JsonObject]:
    models: dict[str, JsonObject] = {}
    token, seen = "", {""}
    for _ in range(MOST_PAGES):
        query = urlencode({"pageSize": PAGE_SIZE} | ({"pageToken": token} if token else {}), errors="replace")
        try:
            page = await fetch_object(client, endpoint, f"models?{query}")
        except UpstreamError as error:
            if not token and error.failure.kind in (Kind.ADDRESS, Kind.MODEL):
                return {}
            raise
        models |= read_models(page)
        token = as_text(page.get("nextPageToken"))
        if token in seen or len(models) >= MOST_MODELS:
            break
        seen.add(token)
    return dict(list(models.items())[:MOST_MODELS])


def read_models(page: JsonObject) -> dict[str, JsonObject]:
    models = {}
    for entry in as_objects(page.get("models")):
        model_id = normalise_model_id(_name(entry.get("name")))
        methods = entry.get("supportedGenerationMethods")
        # Gateways often leave the methods out.
        if model_id and (not isinstance(methods, list) or not methods or "generateContent" in methods):
            models[model_id] = _stated_facts(entry)
    return models


def _stated_facts(entry: JsonObject) -> JsonObject:
    stated = {
        "display_name": _name(entry.get("displayName")) or None,
        "input_token_limit": as_count(entry.get("inputTokenLimit")) or None,
        "output_token_limit": as_count(entry.get("outputTokenLimit")) or None,
        "thinks": entry["thinking"] if isinstance(entry.get("thinking"), bool) else None,
    }
    return {name: value for name, value in stated.items() if value is not None}


def _name(value: object) -> str:
    text = as_text(value).strip()
    return text if len(text) <= NAME_CHARACTERS and text.isprintable() else ""
