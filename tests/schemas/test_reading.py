import json

import pytest
from django import forms
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core import limits
from playground.schemas.forms import JsonObjectField

CLEAN = '{\n  "b": "a\u00a0b\u3000```",\n  "10": 1.0,\n  "2": 12345678901234567890123\n}'


def read(text):
    return JsonObjectField().clean(text)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("  ", "\u00a0\u3000\u200b"),
        f"```json\n{CLEAN}\n```",
        f"\ufeff\r\n``` json\r\n{CLEAN}\r\n```\r\n",
        f"```{CLEAN}```",
    ],
)
def test_what_copying_adds_changes_nothing(text):
    assert repr(read(text)) == repr({"b": "a\u00a0b\u3000```", "10": 1.0, "2": 12345678901234567890123})


@pytest.mark.parametrize("text", [None, "", " \r\n", "\ufeff\u3000", "```json\n```"])
def test_blank_is_none(text):
    assert read(text) is None


def test_an_empty_object_is_not_blank():
    assert JsonObjectField(required=True).clean("{}") == {}


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ('{"a": 1,\n}', 1, 8, "no comma after"),
        ('{"a": [1, ]}', 1, 9, "no comma after"),
        ("{'a': 1}", 1, 2, "single quotes"),
        ('{"a": “b”}', 1, 7, "curly quotes"),
        ('{"a": "b”,\n"c": 1}', 1, 9, "curly quotes"),
        ('{"a"：1}', 1, 5, "full-width"),
        ('{\n  // why\n  "a": 1}', 2, 3, "comments"),
        ('{"a": 1} /* why */', 1, 10, "comments"),
        ('{"a": True}', 1, 7, "Python"),
        ('{"a": None}', 1, 7, "Python"),
        ('{"NaN": NaN}', 1, 9, "NaN"),
        ('{"a": -Infinity}', 1, 7, "Infinity"),
        ('{"a": 1e999}', 1, 7, "this large"),
        pytest.param('{"a": ' + "9" * 5000 + "}", 1, 7, "this large", id="long-integer"),
        ('{"a": 007}', 1, 8, "leading zero"),
        ('{"a": {"a": 1},\r\n"\\u0061": 2}', 2, 1, "duplicate key"),
        ("\n [1]", 2, 2, "expected an object"),
        ("null", 1, 1, "expected an object"),
        ("{a: 1}", 1, 2, "key in double quotes"),
        ('{"a": 1\n "b": 2}', 2, 2, "comma is missing"),
        ('{"a": [1}', 1, 9, "bracket"),
        ('{"a": 1\n\n', 1, 8, "ends before"),
        ('{"a": "b\n}', 1, 9, "no closing quote"),
        ('{"a": "\\d"}', 1, 8, "backslash"),
        ("{} {}", 1, 4, "more text"),
        ('```json\n{"😀": ?}\n```', 2, 7, "expected a value"),
        pytest.param("[" * 100_000, 1, limits.JSON_DEPTH + 1, "levels deep", id="deep"),
    ],
)
def test_a_mistake_has_its_place_and_cause(text, line, column, words):
    with pytest.raises(ValidationError) as raised:
        read(text)
    assert raised.value.messages[0].startswith(f"Line {line}, column {column}: ")
    assert words in raised.value.messages[0]


def test_text_past_the_limit_is_refused():
    with pytest.raises(ValidationError, match="too large"):
        read(" " * (limits.JSON_CHARACTERS + 1))


def test_the_form_shows_exactly_what_was_typed():
    class Form(forms.Form):
        schema = JsonObjectField()

    assert ">\n\n {&#x27;&lt;&#x27;: 1.50,} </textarea>" in str(Form({"schema": "\n {'<': 1.50,} "})["schema"])
    assert "{\n  &quot;é&quot;: 1\n}" in str(Form(initial={"schema": {"é": 1}})["schema"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'{}[]",:\\ \n`-1e.', '"a"', '{"a":', "NaN", "```", "\u3000"])).map("".join))
def test_any_text_is_read_as_json_does_or_explained(text):
    try:
        outcome = read(text)
    except ValidationError as error:
        outcome = error.messages[0]
    if isinstance(outcome, dict):
        assert outcome == json.loads(text.replace("\u3000", " ").strip().strip("`"))
    else:
        assert outcome is None or outcome.startswith("Line ")
