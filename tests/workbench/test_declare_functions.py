import json

import pytest
from django.http import QueryDict

from playground.schemas import worker
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.settings import SettingsForm
from tests.support.function_calls import DECLARED, LOOKUP, WEATHER


@pytest.fixture
def panel(owner):
    def of(functions, **fields):
        data = QueryDict(mutable=True)
        text = functions if isinstance(functions, str) else json.dumps(functions)
        data.update({"model": "gemini-3.5-flash", "functions": text, **fields})
        return Panel(SettingsForm(data, owner, []))

    return of


@pytest.mark.parametrize(
    "pasted",
    [
        LOOKUP,
        [LOOKUP],
        {"functionDeclarations": [LOOKUP]},
        [{"function_declarations": [LOOKUP]}],
        {"contents": [], "tools": [{"functionDeclarations": [LOOKUP]}]},
        f"```json\n{json.dumps(LOOKUP)}\n```",
    ],
)
def test_every_wrapping_gives_the_same_declarations(panel, pasted):
    shown = panel(pasted)
    assert (shown.settings.functions, shown.groups["functions"].summary) == ([LOOKUP], "1 declared")


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ({"name": "look up"}, '"look up": A name starts with'),
        ({"name": "a" * 129}, "at most 128"),
        ({"name": ["f"]}, "A name starts with"),
        ([LOOKUP, LOOKUP], "Two functions have this name"),
        ({"tools": [{"googleSearch": {}}]}, 'Item 1 has no "name"'),
        (["f"], "must be an object"),
        (LOOKUP | WEATHER, "It has both"),
        ({"name": "f", "input_schema": {}}, 'has no "input_schema"'),
        ({"name": "f", "parameters": {"type": "STRING"}}, "of type object"),
        ([LOOKUP, {"name": "f", "parametersJsonSchema": {"type": "object", "required": 1}}], '"f": The schema is'),
        ([{"name": f"f{number}"} for number in range(513)], "at most 512"),
    ],
)
def test_a_bad_declaration_is_named(panel, pasted, message):
    assert message in panel(pasted).controls["functions"].errors[0]


def test_all_schemas_take_one_request_to_the_worker_and_are_remembered(panel, monkeypatch):
    requests, submit = [], worker.submit
    monkeypatch.setattr(worker, "submit", lambda request: requests.append(request) or submit(request))
    many = [LOOKUP | {"name": f"f{number}"} for number in range(512)]
    assert [len(panel(many).settings.functions) for _ in range(2)] == [512, 512]
    assert len(requests) == 1


def test_allowed_names_are_checked_against_the_declarations_and_the_mode(panel):
    assert (
        '"refund" is not declared'
        in panel(DECLARED, allowed_functions="refund").controls["allowed_functions"].errors[0]
    )
    shown = panel(DECLARED, allowed_functions='["get_weather", "lookup_order"]')
    assert shown.settings.allowed_functions == ["get_weather", "lookup_order"]
    assert "Any or Validated" in shown.controls["calling_mode"].notes[0]
    assert not panel(DECLARED, allowed_functions="get_weather", calling_mode="any").controls["calling_mode"].notes
    assert "no function is declared" in panel("", calling_mode="any").controls["calling_mode"].notes[0]


def test_declarations_are_sent_unchanged_and_mocks_are_not(bench, upstream):
    upstream.say("Hello")
    reply = bench.ask("Hi", functions=DECLARED, mock_results='{"get_weather": "a secret forecast"}')
    assert "parametersJsonSchema" in bench.page(f"/runs/{reply.id}/details/")
    assert json.dumps(upstream.last_body["tools"][0]["functionDeclarations"]) == DECLARED
    assert "forecast" not in json.dumps(upstream.last_body)


def test_renaming_a_function_keeps_its_place_its_other_keys_and_its_mock(client, owner):
    client.force_login(owner)
    texts = {"functions": json.dumps([{"name": "f", "behavior": "BLOCKING"}, WEATHER]), "mock_results": '{"f": 1}'}
    edited = {"position": 0, "function-name": "g", "function-dialect": "json", "function-mock": "1"}
    saved = client.post("/functions/save/", texts | edited).json()
    assert json.loads(saved["functions"]) == [{"name": "g", "behavior": "BLOCKING"}, WEATHER]
    assert json.loads(saved["mock_results"]) == {"g": {"result": 1}}
    assert client.post("/functions/save/", texts | edited | {"function-name": "get_weather"}).status_code == 422
