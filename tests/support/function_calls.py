"""Function calls from the fake upstream, and answering them as the page does."""

import json
import re

from tests.support.upstream import chunk
from tests.support.workbench import eventually, text_of

LOOKUP = {
    "name": "lookup_order",
    "parameters": {"type": "OBJECT", "properties": {"order_id": {"type": "STRING"}}, "required": ["order_id"]},
}
WEATHER = {
    "name": "get_weather",
    "parametersJsonSchema": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}
DECLARED = json.dumps([LOOKUP, WEATHER])


def call(name="lookup_order", arguments=None, id=None, **fields):
    arguments = {"order_id": "A1001"} if arguments is None else arguments
    return {"functionCall": {"name": name, "args": arguments} | ({"id": id} if id else {}), **fields}


def ask_for_calls(bench, upstream, *parts):
    bench.form.setdefault("functions", DECLARED)
    upstream.stream(chunk(*parts, finish="STOP"))
    return bench.ask("Where is it?")


def answer(bench, reply, *results):
    """Each result is its text, or its fields."""
    fields = {
        f"call-{position}-{name}": value
        for position, result in enumerate(results)
        for name, value in ({"kind": "result"} | ({"text": result} if isinstance(result, str) else result)).items()
    }
    return bench.post(f"/runs/{reply.id}/calls/answer/", **fields)


def next_reply(bench, response):
    assert response.status_code == 200, text_of(response.text)
    return bench.ended(int(bench.position["tip"]))


def errors_of(response):
    assert response.status_code == 422
    return {name: text_of(html) for name, html in re.findall(r'id="errors-([\w-]+)"[^>]*>(.*?)</div>', response.text)}


def responses_in(body):
    return [part["functionResponse"] for part in body["contents"][-1]["parts"]]


def form_under(bench, run_id):
    return eventually(lambda: bench.page(f"/runs/{run_id}/calls/"))
