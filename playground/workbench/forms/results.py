"""What the user gives back for the function calls of one reply."""

import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.conversations.mocks import Mocks, as_response
from playground.core.forms import SegmentedRadio
from playground.files.forms import AttachmentsField
from playground.files.media_types import Kind
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import Result, inline_part
from playground.gemini.reply import Call
from playground.runs.call_cards import signature
from playground.runs.call_checks import computer_of, safety_decision
from playground.runs.jobs import Prompt
from playground.schemas.forms import JsonField
from playground.workbench.forms.fields import LongTextField

_KINDS = [("result", _("Result")), ("error", _("Error")), ("drop", _("Drop this call"))]


def read_response(text: str) -> JsonObject:
    """A typed result. Raises ValidationError, with the line and column, for what starts like JSON and is none."""
    try:
        return as_response(JsonField().clean(text))
    except forms.ValidationError:
        if text.lstrip().lstrip("\ufeff").startswith(("{", "[", "｛", "```json")):
            raise
        return as_response(text.strip())


def as_typed(value: Any) -> str:
    """JSON for a text box. Half an emoji, which no page can hold, stays an escape."""
    return json.dumps(value, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()


class CallForm(forms.Form):
    use_required_attribute = False

    kind = forms.ChoiceField(choices=_KINDS, initial="result", widget=SegmentedRadio)
    text = LongTextField(widget=forms.Textarea({"rows": 2, "spellcheck": "false", "autocapitalize": "off"}))
    images = AttachmentsField()
    url = forms.CharField(required=False, widget=forms.TextInput({"inputmode": "url"}))
    confirmed = forms.BooleanField(required=False)
    saves_mock = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, user: User, mocks: Mocks, position: int) -> None:
        ready = next((as_typed(mock.response) for mock in mocks.results if mock.position == position), "")
        super().__init__(data, prefix=f"call-{position}", initial={"text": ready})
        self.position = position
        self.call: Call = mocks.calls[position]
        self.signature = signature(self.call)
        self.computer = computer_of(mocks.settings, self.call)
        self.needs_url = bool(self.computer and self.computer.get("environment", "browser") == "browser")
        self.needs_confirmation = bool(safety_decision(self.call))
        self.response: JsonObject | None = None
        images = self.fields["images"]
        assert isinstance(images, AttachmentsField)
        images.owner = user

    def clean_images(self) -> list[Attachment]:
        images: list[Attachment] = self.cleaned_data["images"]
        if other := next((file for file in images if file.kind != Kind.IMAGE or file.uri), None):
            raise forms.ValidationError(gettext("%(name)s is not an image. Remove it.") % {"name": other.name})
        return images

    def clean(self) -> None:
        kind = self.cleaned_data.get("kind")
        if kind == "drop":
            self.errors.clear()
        elif not self.errors:
            response = self._error() if kind == "error" else self._result()
            url = {"url": self.cleaned_data["url"]} if self.computer and self.cleaned_data.get("url") else {}
            is_confirmed = self.needs_confirmation and self.cleaned_data.get("confirmed")
            self.response = response | url | ({"safety_acknowledgement": "true"} if is_confirmed else {})

    def _error(self) -> JsonObject:
        if not (text := self.cleaned_data["text"].strip()):
            self.add_error("text", gettext("Say what went wrong, or drop this call."))
        return {"error": text}

    def _result(self) -> JsonObject:
        text, images = self.cleaned_data["text"], self.cleaned_data["images"]
        if self.needs_confirmation and not self.cleaned_data["confirmed"]:
            self.add_error("confirmed", gettext("Confirm this action, or answer with an error to refuse it."))
        if self.computer and not images:
            self.add_error("images", gettext("Add a screenshot taken after the action."))
        if self.needs_url and not self.cleaned_data["url"]:
            self.add_error("url", gettext("Type the address of the page after the action."))
        if not (text or images or self.computer):
            self.add_error("text", gettext("Fill in the result, or drop this call."))
        try:
            return read_response(text) if text else {}
        except forms.ValidationError as error:
            self.add_error("text", error)
            return {}


class ResultsForm:
    """One form for each call, in the calls' order."""

    def __init__(self, data: QueryDict | None, user: User, mocks: Mocks) -> None:
        self.forms = [CallForm(data, user, mocks, position) for position in range(len(mocks.calls))]
        self.error = ""

    def is_valid(self) -> bool:
        if [form for form in self.forms if form.errors]:
            return False
        if not self._answered():
            self.error = gettext("Every call is dropped, so there is nothing to send. Type a prompt to go on.")
        return not self.error

    def to_prompt(self) -> Prompt:
        results = []
        files: dict[Attachment, None] = {}
        for form, response in self._answered():
            images = form.cleaned_data["images"]
            parts = [inline_part(image.pk, image.mime_type) for image in images]
            results.append(Result(form.position, form.call.name, form.call.id, response, parts))
            files |= dict.fromkeys(images)
        return Prompt(results=results, result_files=list(files))

    def new_mocks(self) -> JsonObject:
        return {form.call.name: response for form, response in self._answered() if form.cleaned_data["saves_mock"]}

    def _answered(self) -> list[tuple[CallForm, JsonObject]]:
        return [(form, form.response) for form in self.forms if form.response is not None]
