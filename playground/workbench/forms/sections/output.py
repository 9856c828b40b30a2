"""What a reply is made of besides text: images, speech, video and documents."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.gemini.facts import ModelFacts, built_in_models
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.workbench.forms.fields import SwitchField
from playground.workbench.forms.sections.base import DEFAULT, Note, Section, choice

MODALITIES = {
    "text": _("Text"),
    "image": _("Image"),
    "audio": _("Audio"),
    "video": _("Video"),
    "document": _("Document"),
}
ASPECT_RATIOS = ["1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9", "1:4", "4:1", "1:8", "8:1"]
IMAGE_SIZES = ["512", "1K", "2K", "4K", "8K"]
VOICES = (
    *("Achernar", "Achird", "Algenib", "Algieba", "Alnilam", "Aoede", "Autonoe", "Callirrhoe"),
    *("Charon", "Despina", "Enceladus", "Erinome", "Fenrir", "Gacrux", "Iapetus", "Kore"),
    *("Laomedeia", "Leda", "Orus", "Puck", "Pulcherrima", "Rasalgethi", "Sadachbia", "Sadaltager"),
    *("Schedar", "Sulafat", "Umbriel", "Vindemiatrix", "Zephyr", "Zubenelgenubi"),
)
NAME_CHARACTERS = 200
_SPEAKERS = [("first_speaker", "first_voice"), ("second_speaker", "second_voice")]
_GROUP_LABELS = {"response_modalities": _("Response modalities"), "speakers": _("Speakers")}
_IMAGE_OPTIONS = ("aspect_ratio", "image_size", "image_type")
# A connection may list models that the built-in facts lack, and then their ids are all there is to go by.
_IMAGE_IDS = re.compile("image|banana")


class VoiceField(forms.CharField):
    """Any name is sent. One of Google's gets its usual capital."""

    def __init__(self, label: Any) -> None:
        widget = forms.TextInput({"list": "voices", "autocomplete": "off", "placeholder": _("such as Kore")})
        super().__init__(label=label, required=False, max_length=NAME_CHARACTERS, widget=widget)

    def to_python(self, value: Any) -> str:
        name = super().to_python(value) or ""
        return name.capitalize() if name.capitalize() in VOICES else name


def _text(label: Any, placeholder: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off", "placeholder": placeholder})
    return forms.CharField(label=label, required=False, max_length=NAME_CHARACTERS, widget=widget)


class MediaOutput(Section):
    id = "output"
    title = _("Image and speech")
    template = "workbench/settings/_output.html"
    voices = VOICES
    fields = {
        **{f"respond_with_{name}": SwitchField(label=label) for name, label in MODALITIES.items()},
        "aspect_ratio": choice(_("Aspect ratio"), [DEFAULT, *((ratio, ratio) for ratio in ASPECT_RATIOS)]),
        "image_size": choice(_("Image size"), [DEFAULT, *((size, size) for size in IMAGE_SIZES)]),
        "image_type": choice(_("Image type"), [DEFAULT, ("image/png", "PNG"), ("image/jpeg", "JPEG")]),
        "voice": VoiceField(_("Voice")),
        "speech_language": _text(_("Language"), _("such as en-US")),
        "first_speaker": _text(_("First speaker"), _("name")),
        "first_voice": VoiceField(_("First voice")),
        "second_speaker": _text(_("Second speaker"), _("name")),
        "second_voice": VoiceField(_("Second voice")),
    }

    def check(self, form: forms.Form, user: User) -> None:
        cleaned = form.cleaned_data
        for speaker, voice in _SPEAKERS:
            if cleaned.get(speaker) and cleaned.get(voice) == "":
                form.add_error(voice, gettext("Choose a voice for this speaker."))
            elif cleaned.get(voice) and cleaned.get(speaker) == "":
                form.add_error(speaker, gettext("Type the name that this speaker has in your text."))
        if cleaned.get("first_speaker") and cleaned["first_speaker"] == cleaned.get("second_speaker"):
            form.add_error("second_speaker", gettext("Give the speakers different names."))

    def settings(self, cleaned: JsonObject) -> JsonObject:
        speakers = [{"speaker": cleaned.get(speaker), "voice": cleaned.get(voice)} for speaker, voice in _SPEAKERS]
        return super().settings(cleaned) | {
            "response_modalities": [name for name in MODALITIES if cleaned.get(f"respond_with_{name}")],
            "speakers": [speaker for speaker in speakers if all(speaker.values())],
        }

    def values(self, settings: Settings) -> JsonObject:
        values = super().values(settings) | {f"respond_with_{name}": True for name in settings.response_modalities}
        for (speaker, voice), each in zip(_SPEAKERS, settings.speakers, strict=False):
            values |= {speaker: each["speaker"], voice: each["voice"]}
        return values

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        if settings.voice and settings.speakers:
            yield "voice", gettext("The speakers' voices take the place of this one.")
        if not settings.agent:
            yield from ((name, note % {"model": facts.id}) for name, note in _model_notes(settings, facts))

    def summary(self, form: forms.Form, settings: Settings) -> str:
        voices = [speaker["voice"] for speaker in settings.speakers] or [settings.voice]
        modalities = [str(MODALITIES[name]) for name in settings.response_modalities]
        words = [*modalities, settings.aspect_ratio, settings.image_size, *voices]
        return ", ".join(filter(None, words)) or super().summary(form, settings)

    def label_of(self, setting: str) -> Any:
        name, _dot, modality = setting.partition(".")
        if name == "response_modalities" and modality in MODALITIES:
            return gettext("%s as a response modality") % MODALITIES[modality]
        return _GROUP_LABELS.get(setting) or super().label_of(setting)

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        if modalities := stored.get("response_modalities"):
            yield _GROUP_LABELS["response_modalities"], ", ".join(str(MODALITIES[name]) for name in modalities)
        yield from super().described(stored)
        if speakers := stored.get("speakers"):
            yield _GROUP_LABELS["speakers"], ", ".join(f"{each['speaker']}: {each['voice']}" for each in speakers)


def _model_notes(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    asked, is_described = settings.response_modalities, facts.id in built_in_models()
    if facts.image_price is not None or _IMAGE_IDS.search(facts.id):
        # With no modality ticked, an image model sends both text and images.
        if asked and "image" not in asked:
            yield "respond_with_image", gettext("Tick Image, or %(model)s will send none.")
    elif is_described:
        in_vain = ["respond_with_image"] * ("image" in asked) + [n for n in _IMAGE_OPTIONS if getattr(settings, n)]
        yield from ((name, gettext("%(model)s makes no images.")) for name in in_vain[:1])

    if "tts" in facts.id:
        if asked != ["audio"]:
            yield "respond_with_audio", gettext("%(model)s only speaks. Tick Audio, and nothing else.")
    elif is_described:
        values = {
            "respond_with_audio": "audio" in asked,
            "first_speaker": settings.speakers,
            "voice": settings.voice,
            "speech_language": settings.speech_language,
        }
        in_vain = [name for name, value in values.items() if value]
        yield from ((name, gettext("%(model)s makes no speech.")) for name in in_vain[:1])
