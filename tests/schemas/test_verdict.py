import json

import pytest
from django.template.loader import render_to_string

from playground.core import limits
from playground.schemas.verdict import Verdict, judge

ITEM = {"type": "object", "properties": {"price": {"type": "integer"}}, "required": ["price"]}


async def violations(value, schema, dialect="json"):
    verdict = await judge(json.dumps(value), schema, dialect)
    assert verdict.outcome == ("invalid" if verdict.violations else "valid")
    return [f"{violation.path}: {violation.message}" for violation in verdict.violations]


@pytest.mark.parametrize(
    ("value", "schema", "expected"),
    [
        ({"price": 1}, ITEM, []),
        (
            {"items": [{"price": 1}, {}, {"price": "2"}]},
            {"properties": {"items": {"items": ITEM}}},
            ["items[1].price: required, but missing", "items[2].price: expected an integer"],
        ),
        ({"a.b": 1}, {"properties": {"c": {}}, "additionalProperties": False}, ['["a.b"]: not allowed here']),
        ({"0": 1}, {"additionalProperties": {"const": 2}}, ['["0"]: expected 2']),
        ({"price": 1.5}, {"anyOf": [ITEM, {"type": "null"}]}, ["price: expected an integer"]),
        (1, {"anyOf": [{"type": "null"}, ITEM]}, [": expected an object or null"]),
        (1, {"oneOf": [{"minimum": 0}, {"maximum": 2}]}, [": matches more than one of the oneOf alternatives"]),
        (1, {"anyOf": [{"const": 2}, {"const": 3}]}, [": matches none of the alternatives"]),
        ("2026-02-30", {"format": "date"}, [': expected the format "date"']),
        ("c", {"enum": ["a", "b"]}, [': expected one of "a", "b"']),
        (0, {"minimum": 0.5}, [": expected 0.5 or more"]),
        ([1, 1], {"uniqueItems": True}, [": expected no repeated items"]),
        (1, {"not": {}}, [": does not satisfy not"]),
        ([[1]], {"type": "array", "items": {"$ref": "#"}}, ["[0][0]: expected an array"]),
    ],
)
async def test_each_violation_has_its_path(value, schema, expected):
    assert await violations(value, schema) == expected


async def test_openapi_is_validated_as_it_is_meant():
    schema = {
        "type": "OBJECT",
        "properties": {
            "min_items": {"type": "ARRAY", "min_items": "1", "items": {"type": "STRING"}},
            "mood": {"type": "STRING", "format": "enum", "enum": ["glad"], "nullable": True},
            "flat": {"type": "INTEGER", "enum": ["101"]},
            "either": {"any_of": [{"type": "BOOLEAN"}], "nullable": True},
        },
        "propertyOrdering": ["mood"],
    }
    assert await violations({"min_items": ["a"], "mood": None, "flat": 101, "either": None}, schema, "openapi") == []
    assert await violations({"min_items": [], "either": 1}, schema, "openapi") in (
        ["min_items: expected 1 or more items", "either: expected true or false or null"],
        ["either: expected true or false or null", "min_items: expected 1 or more items"],
    )


@pytest.mark.parametrize(
    ("text", "place"),
    [('{\n"a": 1', "Line 2, column 7"), ("[NaN]", "Line 1, column 2"), ("```json\n{}\n```", "Line 1, column 1")],
)
async def test_a_reply_that_is_not_json_says_where(text, place):
    verdict = await judge(text, None, "json")
    assert verdict.outcome == "not-json"
    assert verdict.detail.startswith(place)


@pytest.mark.parametrize(
    ("text", "options", "outcome"),
    [("a\n", ["a"], "valid"), ('"a"', ["a"], "invalid"), ("1", [1], "valid"), ("1", ["1"], "valid")],
)
async def test_a_bare_enum_is_the_text_itself(text, options, outcome):
    assert (await judge(text, {"enum": options}, "json", bare_enum=True)).outcome == outcome


@pytest.mark.parametrize(
    ("text", "schema"), [("1", {"required": 1}), ('"\\ud800"', {"minLength": 1}), ("[" * 9999, {})]
)
async def test_what_cannot_be_checked_says_why(text, schema):
    verdict = await judge(text, schema, "json")
    assert verdict.outcome == "unchecked"
    assert verdict.detail


async def test_violations_are_bounded_and_survive_storage():
    reply = json.dumps({"<b>" * 500: list(range(300))})
    verdict = await judge(reply, {"additionalProperties": {"items": {"const": "x" * 999}}}, "json")
    assert (len(verdict.violations), verdict.violation_count) == (limits.VIOLATIONS_SHOWN, 300)
    assert all(len(each.path) < 200 and len(each.message) < 200 for each in verdict.violations)
    assert Verdict.from_json(json.loads(json.dumps(verdict.to_json()))) == verdict
    html = render_to_string("schemas/_verdict.html", {"verdict": verdict})
    assert "and 250 more violations" in html
    assert "<b>" not in html


@pytest.mark.parametrize(("schema", "words"), [({}, "Matches the schema"), (None, "Valid JSON")])
async def test_only_a_reply_with_a_schema_is_said_to_match_one(schema, words):
    assert words in render_to_string("schemas/_verdict.html", {"verdict": await judge("1", schema, "json")})
