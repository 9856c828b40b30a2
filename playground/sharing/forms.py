from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.accounts.policy import public_links_allowed
from playground.core import limits
from playground.core.forms import SegmentedRadio


class ContentForm(forms.Form):
    """What the audience is shown, in a link, its preview or a file."""

    title = forms.CharField(label=_("Title"), max_length=limits.TITLE_CHARACTERS, required=False)
    shows_instruction = forms.BooleanField(label=_("Include the system instruction"), required=False)
    shows_thinking = forms.BooleanField(label=_("Include thinking"), required=False)
    updates = forms.ChoiceField(
        label=_("Later turns"),
        choices=[("snapshot", _("Snapshot")), ("live", _("Live"))],
        initial="snapshot",
        required=False,
        widget=SegmentedRadio,
        help_text=_("A snapshot stays as it is now. Live also shows what you add to the end of this branch."),
    )

    def options(self) -> dict[str, Any]:
        """Fields of Link."""
        values = {name: self.cleaned_data[name] for name in ("title", "shows_instruction", "shows_thinking")}
        return values | {"is_live": self.cleaned_data["updates"] == "live"}


class LinkForm(ContentForm):
    audience = forms.ChoiceField(
        label=_("Who can open it"),
        choices=[("signed-in", _("Signed-in users")), ("anyone", _("Anyone with the link"))],
        initial="signed-in",
        required=False,
        widget=SegmentedRadio,
    )
    hours = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[
            ("", _("Never")),
            (1, _("In an hour")),
            (24, _("In a day")),
            (168, _("In a week")),
            (720, _("In 30 days")),
        ],
        coerce=int,
        required=False,
    )

    def clean_audience(self) -> str:
        audience: str = self.cleaned_data["audience"]
        if audience == "anyone" and not public_links_allowed():
            raise forms.ValidationError(_("An administrator has turned public links off. Choose signed-in users."))
        return audience

    def options(self) -> dict[str, Any]:
        hours = self.cleaned_data["hours"]
        return super().options() | {
            "is_public": self.cleaned_data["audience"] == "anyone",
            "expires_at": timezone.now() + timedelta(hours=hours) if hours else None,
        }
