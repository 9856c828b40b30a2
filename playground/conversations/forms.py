from datetime import UTC, datetime

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from playground.conversations.models import Shelf
from playground.core import limits


class TitleForm(forms.Form):
    title = forms.CharField(
        label=_("Title"),
        max_length=limits.TITLE_CHARACTERS,
        error_messages={"required": _("Type a title.")},
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class ListPageForm(forms.Form):
    before = forms.DateTimeField(
        validators=[
            MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC)),
            MaxValueValidator(datetime(9000, 1, 1, tzinfo=UTC)),
        ]
    )
    current = forms.UUIDField(required=False)


class ShelfForm(forms.Form):
    shelf = forms.ChoiceField(choices=Shelf.choices, required=False)
