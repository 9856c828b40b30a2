"""models.list and models.get."""

from aiohttp import web

from playground.sandbox.catalog import MODELS, WINDOW, Model, find_model
from playground.sandbox.errors import Json, Refusal

DEFAULT_PAGE_SIZE = 50


def page_size(asked: str | None) -> int:
    if asked and not (asked.isdecimal() and len(asked) < 10):
        raise Refusal("page_size must be a whole number that is not negative.")
    return int(asked or 0) or DEFAULT_PAGE_SIZE


async def list_models(request: web.Request) -> web.Response:
    size = page_size(request.query.get("pageSize"))
    # A page's token is the id of its first model.
    ids = list(MODELS)
    first = request.query.get("pageToken") or ids[0]
    if first not in MODELS:
        raise Refusal("Invalid page token.")
    start = ids.index(first)
    end = start + size
    page: Json = {"models": [_describe(MODELS[model_id]) for model_id in ids[start:end]]}
    if end < len(ids):
        page["nextPageToken"] = ids[end]
    return web.json_response(page)


async def get_model(request: web.Request) -> web.Response:
    model = find_model(request.match_info["model"], request.match_info["version"], "getModel")
    return web.json_response(_describe(model))


def _describe(model: Model) -> Json:
    return {
        "name": f"models/{model.id}",
        "version": "simulated",
        "displayName": model.display_name,
        "description": "Simulated by the playground's sandbox. No model is behind it.",
        "inputTokenLimit": WINDOW,
        "outputTokenLimit": model.output_limit,
        "supportedGenerationMethods": ["generateContent", "countTokens"],
        "temperature": 1,
        "maxTemperature": 2,
        "topP": 0.95,
        "topK": 64,
        "thinking": model.thinks,
    }
