import pytest

from playground.gemini.declarations import json_parameters

SCHEMA = {"type": "object", "properties": {"max_items": {"type": ["integer", "null"], "nullable": True}}}
OPENAPI = {"type": "OBJECT", "properties": {"max_items": {"type": "INTEGER", "nullable": True}}}


@pytest.mark.parametrize(
    "fields", [{"parameters": OPENAPI}, {"parametersJsonSchema": SCHEMA}, {"parameters_json_schema": SCHEMA}]
)
def test_parameters_read_as_json_schema_in_either_dialect(fields):
    assert json_parameters({"name": "f"} | fields) == SCHEMA


def test_a_function_may_have_no_parameters():
    assert json_parameters({"name": "f"}) is None
