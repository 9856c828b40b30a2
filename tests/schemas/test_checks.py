import copy
import json
import socket

import pytest
from django.core.exceptions import ValidationError

from playground.schemas.checks import check_schema, schema_notes


def fault(schema, dialect="json"):
    with pytest.raises(ValidationError) as raised:
        check_schema(schema, dialect)
    return raised.value.messages[0]


@pytest.mark.parametrize(
    ("schema", "dialect", "words"),
    [
        ({"type": "OBJECT"}, "json", "Choose the OpenAPI option"),
        ({"items": {"type": ["string", "null"]}}, "openapi", "Choose the JSON option"),
        ({"properties": {"a": {"type": "str"}}}, "json", 'properties.a.type: "str" is not a type'),
        ({"type": {"type": "string"}}, "openapi", "is not a type"),
        ({"properties": {"a": {"required": True}}}, "json", "properties.a.required: expected an array"),
        ({"properties": {"a": "string"}}, "json", "properties.a: expected an object"),
        ({"anyOf": [{"pattern": "("}]}, "json", "anyOf[0].pattern: expected a regular expression"),
        ({"type": "ARRAY", "minItems": "few"}, "openapi", "minItems: expected an integer"),
        ({"properties": {"a": {"$ref": "#/$defs/gone"}}}, "json", "/$defs/gone"),
    ],
)
def test_a_fault_is_named_with_its_path(schema, dialect, words):
    assert words in fault(schema, dialect)


def test_references_to_files_and_addresses_are_not_followed(tmp_path):
    file = tmp_path / "schema.json"
    file.write_text("{}")
    assert "never fetched" in fault({"$ref": file.as_uri()})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/schema"
        assert "never fetched" in fault({"$ref": address})
        check_schema({"$schema": address}, "json")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_ignored_keywords_are_pointed_out_and_kept():
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "properties": {"kind": {"const": "a"}},
        "additionalProperties": False,
    }
    before = json.dumps(schema)
    check_schema(schema, "json")
    assert schema_notes(schema, "json") == [
        'Gemini ignores "$schema" (at the top level). It is sent all the same.',
        'Gemini ignores "const" (at properties.kind). It is sent all the same.',
    ]
    assert json.dumps(schema) == before


def test_names_and_data_are_not_keywords():
    schema = {
        "properties": {"const": {"enum": [{"pattern": 1, "type": "OBJECT"}]}, "type": {"$ref": "#/$defs/not"}},
        "$defs": {"not": {"type": "string"}},
    }
    check_schema(schema, "json")
    assert schema_notes(schema, "json") == []


def test_openapi_is_accepted_in_snake_case_and_left_alone():
    schema = {"type": "ARRAY", "min_items": "1", "items": {"type": "STRING", "nullable": True, "enum": ["a"]}}
    before = copy.deepcopy(schema)
    check_schema(schema, "openapi")
    assert schema_notes(schema, "openapi") == []
    assert schema == before


def test_json_schema_under_openapi_is_told_which_option_to_choose():
    refused, spelling = schema_notes({"type": "object", "additionalProperties": False}, "openapi")
    assert 'refuses "additionalProperties"' in refused
    assert "choose the JSON option" in spelling


def test_a_wrapper_or_an_example_is_recognised():
    assert "wrapper" in schema_notes({"name": "reply", "schema": {"type": "object"}}, "json")[-1]
    assert "From an example" in schema_notes({"city": "Oslo"}, "json")[-1]
    assert not any("example" in note for note in schema_notes({"allOf": [{}]}, "json"))


def test_notes_are_bounded():
    schema = {"properties": {f"p{n}": {"const": n, f"x{n}": 1} for n in range(100)}}
    notes = schema_notes(schema, "json")
    assert len(notes) == 9
    assert "and 97 more" in notes[0]
