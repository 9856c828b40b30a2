import json

from playground.conversations.deleting import delete_conversation
from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.gemini.generate.history import contents_of
from playground.gemini.prompts import Result
from playground.gemini.settings import Settings
from playground.gemini.variables import filled
from playground.prompts.models import Prompt, Version
from playground.runs.jobs import Prompt as UserTurn
from tests.support.library import conversation_with, post_save, save


def sent(version, **values):
    messages = filled(Settings(variables=values), version.messages())[1]
    return [part.get("text", part) for content in contents_of(messages) for part in content["parts"]]


def test_the_final_turn_is_the_unsent_prompt_or_else_the_last_one(ada, owner):
    position = conversation_with(owner, "One", [{"text": "1"}], "Two", [{"text": "2"}])
    assert sent(save(ada, name="A", **position)) == ["One", "1", "Two"]
    assert sent(save(ada, name="B", prompt="Three", **position)) == ["One", "1", "Two", "2", "Three"]
    assert sent(save(ada, name="C", with_examples="", **position)) == ["Two"]


def test_an_example_keeps_the_values_that_a_model_answered(ada, owner):
    position = conversation_with(owner, "Is {{x}} odd?", [{"text": "{{x}} is"}], variables={"x": "3"})
    version = save(ada, prompt="Is {{x}} odd?", variables={"x": "5"}, **position)
    assert sent(version, x="8") == ["Is 3 odd?", "{{x}} is", "Is 8 odd?"]
    assert version.settings["variables"] == {"x": "5"}


def test_a_written_example_stays_a_template(ada, owner):
    position = conversation_with(owner, "Greet {{x}}", [{"text": "Hi {{x}}"}], origin="written", variables={"x": "Al"})
    version = save(ada, prompt="Again", variables={"x": "Al"}, **position)
    assert sent(version, x="Bo") == ["Greet Bo", "Hi Bo", "Again"]


def test_examples_lose_thoughts_signatures_and_whatever_got_no_answer(ada, owner):
    calls = [{"functionCall": {"name": name, "args": {}}, "thoughtSignature": "c2VjcmV0"} for name in "ab"]
    results = UserTurn(results=[Result(1, "b", "", {"ok": True})])
    position = conversation_with(
        owner, "Lost", [], "Look", [{"text": "Hmm", "thought": True}, *calls], results, [{"text": "Found"}]
    )
    version = save(ada, prompt="Next", **position)
    assert sent(version) == [
        "Look",
        {"functionCall": {"name": "b", "args": {}}, "thoughtSignature": "skip_thought_signature_validator"},
        {"functionResponse": {"name": "b", "response": {"ok": True}}},
        "Found",
        "Next",
    ]


def test_webhook_settings_are_not_saved(ada):
    version = save(ada, prompt="Hi", webhook_metadata='{"a": "mine"}', extra='{"webhook_config": {"a": "mine"}}')
    assert "mine" not in json.dumps(version.settings)


def test_files_outlive_the_conversation_and_go_with_the_prompt(ada, owner, notes):
    position = conversation_with(owner, UserTurn("Read", [notes]), [{"text": "Done"}])
    first = save(ada, **position)
    assert save(ada, first.prompt, temperature="0", **position).files() == first.files()
    delete_conversation(Conversation.objects.get())
    [copy] = first.files()
    assert copy.read() == b"Refunds take five days."
    assert str(copy.pk) in json.dumps(first.messages()[0].content)
    ada.post(f"/prompts/{first.prompt_id}/delete/")
    assert not Attachment.objects.exists()


def test_saving_the_same_again_says_so_and_adds_nothing(ada, notes):
    first = save(ada, prompt="Hi", attachments=[notes.pk])
    assert (
        "Nothing has changed since Triage v1" in post_save(ada, first.prompt, prompt="Hi", attachments=[notes.pk]).text
    )
    assert Version.objects.count() == 1


def test_bad_input_is_named_and_stores_nothing(ada):
    save(ada, prompt="Hi")
    assert "already a prompt named" in post_save(ada, name=" triage ", prompt="Hi").text
    assert "Give the prompt a name" in post_save(ada, name=" ", prompt="Hi").text
    assert "Temperature:" in post_save(ada, name="B", prompt="Hi", temperature="hot").text
    assert "nothing to save" in post_save(ada, name="B").text
    assert Prompt.objects.count() == 1


def test_the_prompt_last_saved_to_is_preselected(ada, owner):
    position = conversation_with(owner, "One", [{"text": "1"}])
    version = save(ada, **position)
    dialog = ada.post("/prompts/offer/", position | {"model": "m"}).text
    assert f'value="{version.prompt_id}" selected>v2 of Triage' in dialog
