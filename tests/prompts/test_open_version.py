import json

from playground.conversations.lanes import place_of
from playground.conversations.models import Conversation, FirstDraft
from playground.gemini.generate.history import contents_of
from playground.gemini.settings import Settings
from playground.gemini.variables import filled
from playground.prompts.opening import open_in_workbench
from playground.runs.branches import history_up_to
from playground.runs.models import Run, Turn
from playground.workbench.drafts import change_first_draft
from tests.support.library import conversation_with, post_save, save


def test_a_version_opens_as_it_was_saved(ada, owner, notes):
    position = conversation_with(owner, "One {{x}}", [{"text": "{{x}}"}], variables={"x": "1"})
    version = save(ada, prompt="{{x}}?", attachments=[notes.pk], variables={"x": "a"}, temperature="0", **position)
    url = open_in_workbench(owner, version, {"x": "b", "unknown": "c"})
    conversation = Conversation.objects.get(title="Triage v1")
    place = place_of(owner, conversation)
    assert (place.draft["prompt"], json.loads(place.draft["variables"])) == ("{{x}}?", {"x": "b"})
    assert "notes.txt" in ada.get(url).text
    assert not Run.objects.filter(turn__thread=conversation.thread_id, origin="").exists()
    history = filled(Settings(variables={"x": "b"}), history_up_to(Turn.objects.get(pk=place.tip_id), None, "")[0])[1]
    assert [content["parts"][0]["text"] for content in contents_of(history)] == ["One 1", "{{x}}"]
    again = place.draft | {"conversation": conversation.pk, "tip": place.tip_id, "variables": {"x": "a"}}
    assert "Nothing has changed" in post_save(ada, version.prompt, **again).text


def test_opening_replaces_an_untouched_version_but_never_a_typed_draft(ada, owner):
    first = save(ada, prompt="First")
    second = save(ada, first.prompt, prompt="Second")
    assert open_in_workbench(owner, first, {}) == open_in_workbench(owner, second, {}) == "/"
    assert FirstDraft.objects.get().draft["prompt"] == "Second"
    change_first_draft(owner, {"system_instruction": "My own words"})
    page = ada.post(f"/prompts/versions/{first.pk}/open/", follow=True).text
    assert "First" in page
    assert "Your unsent draft is kept" in page
    assert FirstDraft.objects.get().draft["system_instruction"] == "My own words"
