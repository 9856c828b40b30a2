import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.schemas.checks import schema_notes
from playground.schemas.inference import infer_schema
from playground.schemas.validation import examine

ROWS = [{"z": 1, "10": None, "n": 1}, {"z": 2, "10": True, "n": 1.5, "extra": []}]


def test_objects_in_an_array_are_merged_in_order():
    assert json.dumps(infer_schema(ROWS, "json")["items"]) == json.dumps(
        {
            "type": "object",
            "properties": {
                "z": {"type": "integer"},
                "10": {"type": ["boolean", "null"]},
                "n": {"type": "number"},
                "extra": {"type": "array", "items": {"type": "string"}},
            },
            "required": ["z", "10", "n"],
        }
    )


def test_openapi_states_null_and_order_its_own_way():
    item = infer_schema(ROWS, "openapi")["items"]
    assert item["properties"]["10"] == {"type": "BOOLEAN", "nullable": True}
    assert item["propertyOrdering"] == ["z", "10", "n", "extra"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["2026-02-28"], "date"),
        (["2026-02-30"], None),
        (["2026-02-28T10:00:00.5+08:00"], "date-time"),
        (["2026-02-28T10:00:00"], None),
        (["ada.l+x@example.org"], "email"),
        (["ada@example.org", "none"], None),
    ],
)
def test_a_format_is_given_only_when_every_value_has_it(texts, expected):
    assert infer_schema(texts, "json")["items"].get("format") == expected


EXAMPLES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | st.dates().map(str) | st.emails(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["type", "a_b", "1"]), inner),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(EXAMPLES, st.sampled_from(["json", "openapi"]))
def test_an_example_matches_its_own_schema(example, dialect):
    schema = infer_schema(example, dialect)
    assert examine(schema, dialect, json.dumps(example)) == {"findings": [], "count": 0}
    assert schema_notes(schema, dialect) == []
