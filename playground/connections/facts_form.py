"""The form that corrects a model's facts. Only what differs is stored, so the rest follows the upstream's list."""

from dataclasses import asdict
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.connections.catalog import is_offered, model_facts, store_edits, unedited_facts
from playground.connections.forms import VERBATIM
from playground.connections.models import Connection
from playground.core import limits
from playground.gemini.facts import THINKING_LEVELS, BudgetRange, Sampling, normalise_model_id
from playground.gemini.model_list import NAME_CHARACTERS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_LEVELS = [(level, level) for level in THINKING_LEVELS]
_NO_LEVELS = "none"


class PriceField(forms.DecimalField):
    def __init__(self, label: "StrOrPromise") -> None:
        widget = forms.TextInput({"inputmode": "decimal", "placeholder": _("unknown")})
        super().__init__(label=label, required=False, min_value=0, max_digits=12, decimal_places=6, widget=widget)

    def to_python(self, value: Any) -> Any:
        return super().to_python((value or "").strip().removeprefix("$").replace(",", "."))


def _tokens(label: "StrOrPromise", minimum: int = 1) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": _("unknown")})
    return forms.IntegerField(label=label, required=False, min_value=minimum, max_value=2**31 - 1, widget=widget)


def _yes_or_no(label: "StrOrPromise") -> forms.NullBooleanField:
    return forms.NullBooleanField(label=label, required=False)


class ModelIdForm(forms.Form):
    model = forms.CharField(
        label=_("Model id"),
        max_length=NAME_CHARACTERS,
        widget=forms.TextInput(VERBATIM | {"placeholder": "my-tuned-model"}),
    )

    def clean_model(self) -> str:
        model_id = normalise_model_id(self.cleaned_data["model"])
        if not model_id or not model_id.isprintable():
            raise forms.ValidationError(_("Enter an id such as gemini-3.5-flash."))
        return model_id


class FactsForm(forms.Form):
    display_name = forms.CharField(label=_("Display name"), max_length=NAME_CHARACTERS, required=False)
    input_token_limit = _tokens(_("Input token limit"))
    output_token_limit = _tokens(_("Output token limit"))

    input_price = PriceField(_("Input"))
    output_price = PriceField(_("Output and thinking"))
    cached_price = PriceField(_("Cached input"))
    long_input_price = PriceField(_("Input, over 200k"))
    long_output_price = PriceField(_("Output, over 200k"))
    long_cached_price = PriceField(_("Cached, over 200k"))
    image_price = PriceField(_("Image output"))
    search_price = PriceField(_("1,000 search queries"))

    thinks = _yes_or_no(_("Thinks"))
    thinking_levels = forms.MultipleChoiceField(
        label=_("Thinking levels"),
        choices=[*_LEVELS, (_NO_LEVELS, _("takes no level"))],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    default_thinking_level = forms.TypedChoiceField(
        label=_("Default level"), choices=[("", _("Unknown")), *_LEVELS], required=False, empty_value=None
    )
    budget_minimum = _tokens(_("Smallest budget"), minimum=0)
    budget_maximum = _tokens(_("Largest budget"))
    budget_can_be_off = forms.BooleanField(label=_("A budget of 0 turns thinking off"), required=False)

    sampling = forms.ChoiceField(
        label=_("Temperature, top P, top K"),
        choices=[
            (Sampling.UNKNOWN, _("Unknown")),
            (Sampling.OBEYED, _("Obeyed")),
            (Sampling.IGNORED, _("Ignored")),
            (Sampling.UNCERTAIN, _("May be ignored")),
        ],
    )
    multiple_candidates = _yes_or_no(_("Several candidates"))
    penalties = _yes_or_no(_("Penalties"))
    logprobs = _yes_or_no(_("Log probabilities"))

    def __init__(self, data: Any, connection: Connection, model_id: str) -> None:
        self.connection, self.model_id = connection, model_id
        facts = model_facts(connection, model_id)
        initial = asdict(facts)
        if facts.thinking_levels == ():
            initial["thinking_levels"] = [_NO_LEVELS]
        if facts.thinking_budget:
            initial |= {f"budget_{name}": value for name, value in facts.thinking_budget._asdict().items()}
        super().__init__(data, initial=initial)

    def clean_display_name(self) -> str:
        return str(self.cleaned_data["display_name"] or self.model_id)

    def clean_thinking_levels(self) -> tuple[str, ...] | None:
        ticked = self.cleaned_data["thinking_levels"]
        if _NO_LEVELS in ticked and len(ticked) > 1:
            raise forms.ValidationError(_("Tick either some levels or “takes no level”."))
        return tuple(level for level in THINKING_LEVELS if level in ticked) if ticked else None

    def clean(self) -> None:
        values = self.cleaned_data
        levels, default = values.get("thinking_levels"), values.get("default_thinking_level")
        if default and levels is not None and default not in levels:
            self.add_error("default_thinking_level", _("The default must be one of the ticked levels."))
        edited = self.connection.edited_models
        if self.model_id not in edited and len(edited) >= limits.EDITED_MODELS_PER_CONNECTION:
            self.add_error(None, _("This connection has too many edited models. Reset or remove one first."))
        if not {"budget_minimum", "budget_maximum"} & self.errors.keys():
            self._clean_budget()

    def _clean_budget(self) -> None:
        minimum, maximum, can_be_off = (self.cleaned_data.pop(f"budget_{name}") for name in BudgetRange._fields)
        if minimum is not None and (maximum is None or maximum < minimum):
            self.add_error("budget_maximum", _("Enter a number no lower than the smallest budget."))
        self.cleaned_data["thinking_budget"] = maximum and BudgetRange(minimum or 0, maximum, can_be_off)

    def save(self) -> None:
        unedited = unedited_facts(self.connection, self.model_id)
        edits = {
            name: f"{value:f}" if isinstance(value, Decimal) else value
            for name, value in self.cleaned_data.items()
            if value != getattr(unedited, name)
        }
        is_unchanged = not edits and is_offered(self.connection, self.model_id)
        store_edits(self.connection, self.model_id, None if is_unchanged else edits)
