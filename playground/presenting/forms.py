from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.accounts.policy import public_links_allowed
from playground.connections.access import usable_connections
from playground.connections.models import Connection
from playground.core import limits
from playground.core.forms import SegmentedRadio
from playground.presenting.positions import State


class QuestionForm(forms.Form):
    question = forms.CharField(
        label=_("Question"),
        max_length=limits.PROMPT_CHARACTERS,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        error_messages={"required": _("Type a question first.")},
    )
    connection = forms.ModelChoiceField(
        Connection.objects.none(),
        label=_("Connection"),
        empty_label=_("Choose one"),
        error_messages={
            "required": _("Choose a connection to ask on."),
            "invalid_choice": _("You can no longer use that connection. Choose another."),
        },
    )

    def __init__(self, user: User, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        field = self.fields["connection"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = usable_connections(user)

    def clean_question(self) -> str:
        question: str = self.cleaned_data["question"]
        return question.replace("\r\n", "\n")


class NewLinkForm(forms.Form):
    access = forms.ChoiceField(label=_("Who can open it"), widget=SegmentedRadio, initial="signed-in")
    is_live = forms.BooleanField(
        label=_("Include live questions"),
        help_text=_("The link then also shows whatever is added to this branch later."),
        required=False,
    )
    shows_thinking = forms.BooleanField(label=_("Include thinking"), required=False)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        field = self.fields["access"]
        assert isinstance(field, forms.ChoiceField)
        public = [("public", _("Anyone with the link"))] if public_links_allowed() else []
        field.choices = [("signed-in", _("Signed-in users")), *public]

    def options(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        return {"is_public": chosen.pop("access") == "public", **chosen}


class PositionForm(forms.Form):
    show = forms.SlugField(max_length=40)
    takes_over = forms.BooleanField(required=False)
    state = forms.ChoiceField(choices=State.choices)
    step = forms.IntegerField()
    take = forms.IntegerField(min_value=0, max_value=2**50)
    at_ms = forms.IntegerField(required=False, min_value=-(2**50), max_value=2**50)
    speed = forms.IntegerField(min_value=0, max_value=4)
    is_live = forms.BooleanField(required=False)
