import pytest
from django import forms

from playground.gemini.facts import built_in_facts
from playground.gemini.settings import Settings
from playground.workbench.forms.sections.output import MediaOutput

SECTION = MediaOutput()
TEXT, IMAGE, SPEECH = "gemini-3.5-flash", "gemini-3.1-flash-image", "gemini-3.8-flash-tts"


def filled(**values):
    form = forms.Form(values)
    form.fields |= SECTION.fields
    form.is_valid()
    SECTION.check(form, None)
    return form, Settings(**SECTION.settings(form.cleaned_data))


def test_the_fields_become_settings_and_a_past_run_describes_them():
    speakers = {"first_speaker": " Ann ", "first_voice": "kore", "second_speaker": "Bo", "second_voice": "my-Voice"}
    form, settings = filled(respond_with_audio="on", speech_language="de-DE", **speakers)
    assert settings.speakers == [{"speaker": "Ann", "voice": "Kore"}, {"speaker": "Bo", "voice": "my-Voice"}]
    assert SECTION.summary(form, settings) == "Audio, Kore, my-Voice"
    assert dict(SECTION.described(settings.to_json())) == {
        "Response modalities": "Audio",
        "Language": "de-DE",
        "Speakers": "Ann: Kore, Bo: my-Voice",
    }


def test_an_untouched_section_sets_nothing():
    assert filled()[1] == Settings()


@pytest.mark.parametrize(
    ("values", "beside"),
    [
        ({"first_speaker": "Ann"}, "first_voice"),
        ({"second_voice": "Puck"}, "second_speaker"),
        (
            {"first_speaker": "A", "first_voice": "Kore", "second_speaker": "A", "second_voice": "Puck"},
            "second_speaker",
        ),
    ],
)
def test_a_speaker_needs_a_name_of_its_own_and_a_voice(values, beside):
    assert list(filled(**values)[0].errors) == [beside]


@pytest.mark.parametrize(
    ("model", "values", "notes"),
    [
        (TEXT, {}, {}),
        (TEXT, {"aspect_ratio": "16:9"}, {"aspect_ratio": f"{TEXT} makes no images."}),
        (TEXT, {"voice": "Kore"}, {"voice": f"{TEXT} makes no speech."}),
        (IMAGE, {"aspect_ratio": "16:9"}, {}),
        (IMAGE, {"respond_with_text": "on"}, {"respond_with_image": f"Tick Image, or {IMAGE} will send none."}),
        (SPEECH, {}, {"respond_with_audio": f"{SPEECH} only speaks. Tick Audio, and nothing else."}),
        (SPEECH, {"respond_with_audio": "on", "voice": "Kore"}, {}),
        ("an-unknown-model", {"respond_with_image": "on", "voice": "Kore"}, {}),
    ],
)
def test_notes_say_what_the_model_makes(model, values, notes):
    assert dict(SECTION.notes(filled(**values)[1], built_in_facts(model))) == notes
