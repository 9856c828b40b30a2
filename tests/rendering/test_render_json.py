import json

import pytest

from playground.rendering import render_json
from tests.rendering.samples import shaped, visible_text


def shown(text):
    return visible_text(render_json(text)).removeprefix("json")


def test_json_is_indented_in_the_usual_way():
    value = {"records": json.loads(shaped("json", 500)), "empty": [{}, []], "text": '天气 😀 <b> "\\u4e2d"\n'}
    assert shown(json.dumps(value)) == json.dumps(value, indent=2, ensure_ascii=False)


def test_keys_strings_and_literals_are_told_apart():
    assert '<b>"a"</b>: <u>"b"</u>,\n  <b>"c"</b>: <var>null</var>' in render_json('{"a":"b","c":null}')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"b":1.50,"a":1E400,"b":-0}', '{\n  "b": 1.50,\n  "a": 1E400,\n  "b": -0\n}'),
        ('{"a":["cut \\u4e', '{\n  "a": [\n    "cut \\u4e'),
        ('["\\u0000\\ud83d\\u202e\\u0022"]', '[\n  "\\u0000\\ud83d\\u202e\\u0022"\n]'),
        ("{not  json}} at all, really", "{\n  not json\n}} at all, really"),
        ("Sorry, I can't: <b>\n\n  {really}", "Sorry, I can't: <b>\n\n  {really}"),
        ('"just a string"', '"just a string"'),
        ("", ""),
    ],
)
def test_what_was_written_is_what_is_shown(text, expected):
    assert shown(text) == expected


def test_deep_nesting_grows_in_proportion():
    small, large = (len(render_json("[" * depth + "]" * depth)) for depth in (1_000, 10_000))
    assert large < 11 * small
