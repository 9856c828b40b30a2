import pytest

from playground.gemini.prompts import prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.gemini.variables import fill, filled, names_in, texts_of


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{x}}{{ x }}{{\u3000名字\t}}", "11{{x}}"),
        ("{{{x}}} {x} {{y}} {{X}} {{}} {{x\n}}", "{1} {x} {{y}} {{X}} {{}} {{x\n}}"),
        ("{{first name}}|{{नाम}}|{{empty}}|", "Ada|b||"),
        ("{{" * 50_000 + " " * 50_000, "{{" * 50_000 + " " * 50_000),
    ],
    ids=["spaces", "other braces", "names", "unclosed"],
)
def test_declared_names_are_filled_once(template, expected):
    assert fill(template, {"x": "1", "名字": "{{x}}", "first name": "Ada", "नाम": "b", "empty": ""}) == expected


def test_names_are_listed_once_in_order():
    assert names_in('{{b}} {"a":{"b":1}} {{ a }} {{b}} {{a|upper}} {{' + "n" * 65 + "}}") == ["b", "a"]


def test_each_template_takes_its_own_values_and_a_models_reply_none():
    reply = {"candidates": [{"content": {"parts": [{"text": "{{x}}"}]}}]}
    history = [
        Message("user", prompt_content("{{x}}"), values={"x": "then"}),
        Message("user", prompt_content("{{x}}"), values={}),
        Message("model", reply),
        Message("model", reply, is_written=True),
        Message("user", prompt_content("{{x}}")),
    ]
    settings, sent = filled(Settings(system_instruction="{{x}}", variables={"x": "<{{x}}>"}), history)
    assert settings.system_instruction == "<{{x}}>"
    assert [texts_of(each.content)[0] for each in sent] == ["then", "{{x}}", "{{x}}", "<{{x}}>", "<{{x}}>"]
    assert filled(settings, sent) == (settings, sent)
