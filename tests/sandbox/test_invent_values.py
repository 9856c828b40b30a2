import json
from random import Random

import jsonschema_rs
import pytest

from playground.sandbox.errors import Refusal
from playground.sandbox.script.values import invent_value


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


STRING = {"type": "string"}
SELF = {"$ref": "#"}
FORMATS = ["email", "uri", "uuid", "date", "date-time", "time", "duration", "ipv4", "ipv6", "hostname"]
SCHEMAS = {
    "formats": record(**{f"field{n}": {**STRING, "format": name} for n, name in enumerate(FORMATS)}),
    "bounds": record(
        age={"type": "integer", "minimum": 200, "maximum": 201},
        below={"type": "integer", "exclusiveMaximum": -1000},
        above={"type": "number", "exclusiveMinimum": 1e6},
        narrow={"type": "number", "exclusiveMinimum": 0.001, "maximum": 0.002},
        even={"type": "integer", "multipleOf": 7, "minimum": 1},
        quarter={"type": "number", "multipleOf": 0.25},
        short={**STRING, "maxLength": 3},
        long={**STRING, "minLength": 300},
    ),
    "arrays": record(
        many={"type": "array", "items": {"type": "boolean"}, "minItems": 9},
        none={"type": "array", "maxItems": 0},
        unique={"type": "array", "items": {"enum": [1, 2, 3]}, "minItems": 3, "uniqueItems": True},
        names={"type": "array", "items": STRING, "minItems": 12, "uniqueItems": True},
        pair={"type": "array", "prefixItems": [STRING, {"type": "integer"}], "items": False},
    ),
    "choices": record(
        fixed={"const": {"a": [1]}},
        either={"anyOf": [{"type": "null"}, record(x=STRING), {"type": "integer"}]},
        one={"oneOf": [STRING, {"type": "boolean"}]},
        maybe={"type": ["null", "number"]},
        both={"allOf": [{"properties": {"a": STRING}, "required": ["a"]}, {"required": ["b"]}]},
        map={"type": "object", "additionalProperties": {"type": "integer"}},
    ),
    "references": {
        **record(a={"$ref": "#/$defs/a~1b"}, b={"$ref": "#named"}, c={"$ref": "#/$defs/a%20b"}),
        "$defs": {"a/b": STRING, "a b": STRING, "n": {"$anchor": "named", "type": "integer"}},
    },
    "tree": record(name=STRING, children={"type": "array", "items": SELF}),
    "linked list": record(next={"anyOf": [SELF, {"type": "null"}]}),
    "wide recursion": {"type": "object", "properties": {"n": STRING, **dict.fromkeys("abcdefgh", SELF)}},
    "root array": {"type": "array", "items": record(id={"type": "integer"})},
    "root string": STRING,
}


def is_valid(schema, value):
    return jsonschema_rs.validator_for(schema, validate_formats=True, offline=True).is_valid(value)


@pytest.mark.parametrize("schema", SCHEMAS.values(), ids=SCHEMAS)
def test_values_satisfy_their_schema_unless_asked_to_break_it(schema):
    for seed in range(10):
        assert is_valid(schema, invent_value(schema, "", Random(seed)))
        assert not is_valid(schema, invent_value(schema, "", Random(seed), broken=True))


def test_values_come_from_the_prompt_where_it_has_them():
    schema = record(customerName=STRING, email=STRING, order_id=STRING, priority={"enum": ["low", "urgent"]})
    schema["properties"]["amount"] = {"type": "number"}
    prompt = "From: Ada Byron <ada@example.com>. Order AB-1234 ($24.90) is late. This is urgent."

    assert invent_value(schema, prompt, Random(0)) == {
        "customerName": "Ada Byron",
        "email": "ada@example.com",
        "order_id": "AB-1234",
        "priority": "urgent",
        "amount": 24.9,
    }


@pytest.mark.parametrize(
    "schema",
    [
        SELF,
        record(again=SELF),
        {"anyOf": [record(a=SELF), record(b=SELF)]},
        {"$ref": "https://example.com/schema.json"},
        {"type": "array", "minItems": 10**9},
        {**STRING, "minLength": 10**12},
        {"type": "array", "minItems": 1000, "items": {"const": "x" * 10_000}},
        {"type": "object", "properties": 3},
        {"type": "text"},
        {"enum": []},
    ],
)
def test_endless_huge_and_malformed_schemas_are_refused(schema):
    with pytest.raises(Refusal, match="The specified schema"):
        invent_value(schema, "", Random(0))


async def test_properties_keep_their_order(api):
    async def keys(**schema):
        return list(json.loads((await api.ask(responseMimeType="application/json", **schema)).text))

    properties = {"reasoning": STRING, "answer": STRING}
    reordered = {"type": "OBJECT", "properties": properties, "propertyOrdering": ["answer", "reasoning"]}

    assert await keys(responseJsonSchema=record(**properties)) == ["reasoning", "answer"]
    assert await keys(responseSchema=reordered) == ["answer", "reasoning"]


async def test_a_directive_breaks_the_schema(api):
    schema = record(name=STRING, age={"type": "integer"})
    answer = await api.ask(directive="invalid", responseMimeType="application/json", responseJsonSchema=schema)

    assert json.loads(answer.text) == {"name": 404}
