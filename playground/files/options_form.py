"""How a model is to read an image or a video."""

import re
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.files.media_types import Kind
from playground.files.models import Attachment

RESOLUTIONS = {"low": _("Low"), "medium": _("Medium"), "high": _("High"), "ultra_high": _("Ultra high")}
_NUMBER = r"(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)"
_ON_A_CLOCK = re.compile(r"(?:([0-9]{1,3}):(?=[0-5]?[0-9]:))?([0-9]{1,4}):([0-5]?[0-9](?:\.[0-9]*)?)")
_WITH_UNITS = re.compile(rf"(?:({_NUMBER}) ?h ?)?(?:({_NUMBER}) ?m(?:in)? ?)?(?:({_NUMBER}) ?(?:s|sec)?)?")


def as_clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{start}:{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")


def describe(options: dict[str, Any]) -> str:
    """Such as "High resolution · 0:05 to 1:30 · 2 fps"."""
    phrases = []
    if resolution := options.get("resolution"):
        phrases.append(gettext("%s resolution") % RESOLUTIONS[resolution])
    start = as_clock(options.get("start_seconds", 0))
    if "end_seconds" in options:
        phrases.append(gettext("%(start)s to %(end)s") % {"start": start, "end": as_clock(options["end_seconds"])})
    elif "start_seconds" in options:
        phrases.append(gettext("from %s") % start)
    if "fps" in options:
        phrases.append(gettext("%g fps") % options["fps"])
    return " · ".join(phrases)


class _TypedField(forms.Field):
    """Blank is None. Takes a decimal comma, and the full-width characters of Chinese input methods."""

    def __init__(self, placeholder: Any, **options: Any) -> None:
        widget = forms.TextInput({"placeholder": placeholder, "autocomplete": "off"})
        super().__init__(required=False, widget=widget, **options)

    def to_python(self, value: Any) -> float | None:
        text = re.sub("[,。]", ".", unicodedata.normalize("NFKC", value or "")).strip().lower()
        return self.read(text) if text else None

    def read(self, text: str) -> float:
        raise NotImplementedError


class TimeField(_TypedField):
    def read(self, text: str) -> float:
        match = _ON_A_CLOCK.fullmatch(text) or _WITH_UNITS.fullmatch(text)
        # "1h30" means minutes to most people, and would be read as seconds.
        if match is None or (match[1] and not match[2] and match[3] and text[-1].isdigit()):
            raise ValidationError(_("Type a time such as 90, 1:30 or 1m30s, or leave it blank."))
        hours, minutes, seconds = (float(number or 0) for number in match.groups())
        return round(hours * 3600 + minutes * 60 + seconds, 3)

    def prepare_value(self, value: Any) -> Any:
        return as_clock(value) if isinstance(value, int | float) else value


class FrameRateField(_TypedField):
    def read(self, text: str) -> float:
        match = re.fullmatch(rf"({_NUMBER}) ?(?:fps)?", text)
        if match is None or not 0 < round(float(match[1]), 4) <= limits.VIDEO_FRAMES_PER_SECOND:
            message = _("Type a number above 0 and at most %(limit)d, or leave it blank.")
            raise ValidationError(message, params={"limit": limits.VIDEO_FRAMES_PER_SECOND})
        return round(float(match[1]), 4)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:g}" if isinstance(value, int | float) else value


class OptionsForm(forms.Form):
    resolution = forms.ChoiceField(
        label=_("Resolution"),
        choices=[("", _("Default")), *RESOLUTIONS.items()],
        required=False,
        help_text=_("A higher one shows the model more detail, and takes more tokens."),
    )
    start_seconds = TimeField("0:00", label=_("Start"))
    end_seconds = TimeField(_("the end"), label=_("End"), help_text=_("Such as 90, 1:30 or 1m30s."))
    fps = FrameRateField(
        "1",
        label=_("Frames per second"),
        help_text=_(
            "The reference of the Interactions API has no place for start, end and frame rate. "
            "They go there as Google's SDK sends them, which a gateway may refuse."
        ),
    )

    def __init__(self, attachment: Attachment, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=attachment.options, auto_id="file-option-%s")
        if attachment.kind != Kind.VIDEO:
            self.fields = {"resolution": self.fields["resolution"]}

    def clean(self) -> None:
        end = self.cleaned_data.get("end_seconds")
        if end is not None and end <= (self.cleaned_data.get("start_seconds") or 0):
            self.add_error("end_seconds", _("The end has to come after the start."))

    @property
    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
