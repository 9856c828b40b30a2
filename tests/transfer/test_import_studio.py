import json

import pytest

from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.gemini.protocols import read_reply
from playground.runs.models import Run, Turn
from playground.transfer.detection import documents_in
from tests.support.imports import PNG, PNG_BYTES, draft_in, model, next_contents, send, studio, user, zipped


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


def read(value):
    return documents_in(json.dumps(value))


def test_chunks_become_turns_with_thoughts_signatures_and_a_draft(client):
    fragments = [{"text": "Hi "}, {"text": "there."}, {"text": "", "thoughtSignature": "QUJD"}]
    thought = model("Plan", isThought=True, parts=[{"text": "Plan", "thought": True}])
    chunks = (user("One"), user("Two"), thought, model("Hi there.", parts=fragments))
    page = send(client, files={"Greeting": studio(*chunks, pending="Next", temperature=0)})
    made = Conversation.objects.get()
    assert (made.title, page.request["PATH_INFO"]) == ("Greeting", made.get_absolute_url())
    assert next_contents(made) == [
        {"role": "user", "parts": [{"text": "One"}, {"text": "\n\n"}, {"text": "Two"}]},
        {"role": "model", "parts": [{"text": "Plan", "thought": True}, *fragments]},
    ]
    assert (draft_in(made)["prompt"], draft_in(made)["temperature"]) == ("Next", "0")
    assert Run.objects.get().origin == "imported"


def test_an_edited_chunk_keeps_its_text_and_loses_its_signature():
    edited = model("New", isEdited=True, parts=[{"text": "Old", "thoughtSignature": "QUJD"}])
    assert read(studio(edited))[0].turns[0].content["candidates"][0]["content"]["parts"] == [{"text": "New"}]


@pytest.mark.parametrize(
    ("name", "expected"), [("gemini-3.5-flash", ("high", None, "")), ("gemini-2.5-flash", ("", -1, ""))]
)
def test_the_model_decides_between_a_level_and_a_budget(name, expected):
    stated = {"thinkingBudget": -1, "thinkingLevel": "THINKING_HIGH", "outputResolution": "1K"}
    settings = read(studio(model=f"models/{name}", **stated))[0].settings
    assert (settings.thinking_level, settings.thinking_budget, settings.image_size) == expected


def test_tools_safety_and_schema_reach_the_form_and_the_rest_is_reported(client):
    prompt = studio(
        *(user("a"), model("b")),
        **dict.fromkeys(("enableSearchAsATool", "enableBrowseAsATool", "enableCodeExecution", "enableNew"), True),
        safetySettings=[{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "OFF"}],
        responseMimeType="application/json",
        responseSchema={"type": "OBJECT", "properties": {"a": {"type": "STRING"}}},
        temperature=7,
    )
    page = send(client, prompt)
    settings = Run.objects.get().settings
    assert {tool["type"] for tool in settings["tools"]} == {"google_search", "url_context", "code_execution"}
    assert (settings["safety"], settings["schema_dialect"]) == ({"harassment": "off"}, "openapi")
    assert "temperature" not in settings | draft_in(Conversation.objects.get())
    assert "enableNew" in page.text
    assert "The setting “Temperature” was left out" in page.text


@pytest.mark.parametrize("stated", ["Be brief.", {"text": "Be brief."}, {"parts": [{"text": "Be brief."}]}])
def test_a_system_instruction_is_read_in_every_shape(stated):
    assert read(studio() | {"systemInstruction": stated})[0].settings.system_instruction == "Be brief."


def test_a_footnote_is_placed_by_bytes_and_leaves_the_redirect():
    uri = "https://www.google.com/url?sa=E&q=https%3A%2F%2Fexample.org%2Fa"
    grounding = {
        "corroborationSegments": [{"index": 15, "uri": uri, "footnoteNumber": 1}],
        "groundingSources": [{"referenceNumber": 1, "uri": uri, "title": "example.org"}],
    }
    turn = read(studio(model("é"), model("東京です。Next.", grounding=grounding)))[0].turns[0]
    found = read_reply("generate", turn.content).leading
    assert [source.uri for source in found.grounding.sources] == ["https://example.org/a"]
    assert list(vars(found.grounding.citations[0]).values())[1] == len("é\n\n東京です。")


def test_files_are_stored_and_those_on_drive_ask_to_be_attached_again(client):
    inline = {"mimeType": "image/png", "data": PNG}
    chunks = [{"driveImage": {"id": "D"}}, {"inlineImage": inline}, {"youtubeVideo": {"id": "V"}}, user("Look")]
    report = send(client, studio(*chunks, model("", inlineImage=inline, parts=[{"inlineData": inline}])))
    assert "1 attachment is on Google Drive" in report.text
    made = Conversation.objects.get()
    assert "Image on Google Drive: attach again" in client.get(made.get_absolute_url()).text
    assert Attachment.objects.get(uri="").read() == PNG_BYTES
    assert Attachment.objects.exclude(uri="").get().uri == "https://www.youtube.com/watch?v=V"
    assert len(next_contents(made)[1]["parts"]) == 1


def test_a_failed_reply_is_shown_but_not_sent(client):
    page = send(client, studio(user("a"), model("half", errorMessage="Internal"), user("b"), model("c")))
    assert 'data-status="failed"' in page.text
    assert [content["parts"][0]["text"] for content in next_contents(Conversation.objects.get())] == ["a", "b", "c"]


def test_an_agent_prompt_loses_its_headers(client):
    rules = [{"domain": "example.org", "transform": {"x-key": "SECRET"}}]
    agent = {"model": "models/antigravity-preview-05-2026", "environmentMode": "new", "networkAllowlistRules": rules}
    page = send(client, studio(user("a"), model("b"), **agent))
    draft = draft_in(Conversation.objects.get())
    assert (draft["protocol"], draft["agent"]) == ("interactions", "antigravity-preview-05-2026")
    assert "may hold a key" in page.text
    assert "SECRET" not in page.text + str(draft) + str(Run.objects.get().settings)


def test_a_structured_prompt_has_a_branch_for_each_example(client):
    examples = [{"inputBindings": {"c": text}, "modelResponses": []} for text in ("cat", "dog")]
    send(client, {"dataPrompt": {"columns": [{"columnId": "c", "displayName": "Animal:"}]}, "testExamples": examples})
    prompts = Turn.objects.filter(parent=None).order_by("pk")
    assert [turn.content["parts"] for turn in prompts] == [[{"text": "Animal: cat"}], [{"text": "Animal: dog"}]]


@pytest.mark.parametrize("wrap", [list, lambda prompts: {"anyKey": prompts}, lambda prompts: {"a": {"b": prompts}}])
def test_a_file_may_hold_several_prompts(wrap):
    assert len(read(wrap([studio(user("a")), studio(user("b"))]))) == 2


def test_a_drive_zip_joins_branches_and_skips_what_lies_beside_them(client):
    to_child = {"branchChildren": [{"promptId": "c", "displayName": "Branch of Q: 1"}]}
    to_parent = {"branchParent": {"promptId": "p", "displayName": "Q: 1"}}
    files = {
        "Studio/Branch of Q_ 1": studio(user("a"), model("b", **to_parent), user("left"), model("l")),
        "Studio/Q_ 1": studio(user("a"), model("b", **to_child), user("right"), model("r")),
        "Studio/Old/天气": studio(user("x"), model("y")),
        "Studio/applet_access_history.json": {"applets": []},
        "Studio/photo.png": PNG_BYTES,
        "Studio/notes.txt": b"[draft] not JSON",
        "Studio/locale.json": {"messages": {"hello": "Hallo"}},
        "__MACOSX/Studio/._Q_ 1": b"\0\5\26\7",
    }
    page = send(client, files={"drive.zip": zipped(files)})
    assert sorted(Conversation.objects.values_list("title", flat=True)) == ["Q_ 1", "天气"]
    joined = Conversation.objects.get(title="Q_ 1")
    assert joined.thread.turns.count() == 6
    assert [content["parts"][0]["text"] for content in next_contents(joined)] == ["a", "b", "right", "r"]
    assert joined.thread.turns.order_by("pk")[1].children.count() == 2
    assert "Skipped 4 files" in page.text
    assert joined.get_absolute_url() in page.text
