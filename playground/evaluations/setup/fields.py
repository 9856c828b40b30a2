from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.gemini.facts import normalise_model_id
from playground.workbench.forms.fields import NumberField

_HIGHEST_AMOUNT = 1_000_000
_LOWEST_AMOUNT = Decimal("1e-9")


def one_of(label: Any, missing: Any = None, **options: Any) -> forms.ChoiceField:
    """Its choices are set later. With no message for a missing choice, it is optional."""
    messages = {"required": missing, "invalid_choice": _("That is no longer available. Choose another.")}
    return forms.ChoiceField(label=label, required=missing is not None, error_messages=messages, **options)


def set_choices(field: forms.Field, choices: list[Any]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


class AmountField(NumberField):
    """Dollars or seconds, above zero. The unit may be typed too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(0, _HIGHEST_AMOUNT, **options)
        del self.widget.attrs["placeholder"]

    def clean(self, value: Any) -> Decimal | None:
        refusal = ValidationError(_("Type a number above 0 and up to a million, such as 0.5."))
        try:
            number = super().clean((value or "").strip().strip("$＄s"))
        except ValidationError:
            raise refusal from None
        if number is None:
            return None
        if (amount := Decimal(str(number))) < _LOWEST_AMOUNT:
            raise refusal
        return round(amount, 9).normalize()


class ModelField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        attributes = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        super().__init__(
            required=False, max_length=limits.MODEL_ID_CHARACTERS, widget=forms.TextInput(attributes), **options
        )

    def to_python(self, value: Any) -> str:
        return normalise_model_id(value or "")
