"""One check. Fields that its kind does not use stay in the page unseen, so that changing the kind loses nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.evaluations.checks.json_fields import steps_of
from playground.evaluations.checks.kinds import Kind
from playground.evaluations.checks.patterns import PatternError, compiled
from playground.evaluations.setup.fields import AmountField, ModelField, one_of, set_choices
from playground.evaluations.setup.offer import Offer
from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject
from playground.gemini.variables import names_in

_KINDS = {
    Kind.EQUALS: (_("The answer equals"), ["column", "text", "match_case", "keep_space"]),
    Kind.CONTAINS: (_("The answer contains"), ["column", "text", "match_case", "keep_space"]),
    Kind.REGEX: (_("Matches a regular expression"), ["pattern", "match_case"]),
    Kind.SCHEMA: (_("Valid against the schema"), []),
    Kind.FIELD: (_("A JSON field equals"), ["path", "column", "match_case", "keep_space"]),
    Kind.CALLED: (_("A function was called"), ["column", "text"]),
    Kind.LATENCY: (_("Latency under a limit"), ["limit"]),
    Kind.COST: (_("Cost under a limit"), ["limit"]),
    Kind.RUBRIC: (_("A model grades it by a rubric"), ["rubric", "column", "connection", "model"]),
}
_PATTERN_ADVICE = {
    "lookaround": _("Lookahead and lookbehind cannot run in linear time. Use several checks: all have to pass."),
    "backreference": _(r"A reference to an earlier group, such as \1, cannot run in linear time."),
    "boundary": _(r"\b knows only the letters A to Z. Write (^|\W) before the word and (\W|$) after it."),
    "too-large": _("This repeats too much. Use smaller counts, or + in their place."),
    "bracket": _(r"A bracket has no partner. To match a bracket itself, write \( or \[."),
    "other": _("This is not a regular expression: %(detail)s"),
}
_CODE = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false", "class": "code"}


def _text(label: Any, widget: forms.Widget, most: int = limits.CHECK_CHARACTERS, **options: Any) -> forms.CharField:
    field = forms.CharField(label=label, required=False, max_length=most, widget=widget, **options)
    # A browser would cut pasted text without a word.
    del field.widget.attrs["maxlength"]
    return field


class CheckForm(forms.Form):
    use_required_attribute = False

    kind = one_of(_("Check"), _("Choose a check."), choices=[(kind, label) for kind, (label, __) in _KINDS.items()])
    path = _text(_("Field"), forms.TextInput(_CODE | {"placeholder": "items[0].price"}))
    column = one_of(_("Compared with"))
    text = _text(_("Text"), forms.Textarea({"rows": 1}), strip=False)
    pattern = _text(_("Pattern"), forms.TextInput(_CODE), limits.PATTERN_CHARACTERS, strip=False)
    limit = AmountField()
    rubric = _text(
        _("Rubric"), forms.Textarea({"rows": 3, "placeholder": _("The answer is polite and gives no date.")})
    )
    connection = one_of(_("Judge's connection"))
    model = ModelField(label=_("Judge's model"))
    match_case = forms.BooleanField(label=_("Case counts"), required=False)
    keep_space = forms.BooleanField(label=_("Surrounding space counts"), required=False)
    proposed = forms.CharField(required=False, strip=False)

    def __init__(self, data: Mapping[str, str], key: str, offer: Offer, columns: Sequence[str]) -> None:
        super().__init__(data, prefix=f"check-{key}")
        self.key, self.columns = key, columns
        self.chosen_kind = self["kind"].data
        used = _KINDS[self.chosen_kind][1] if self.chosen_kind in _KINDS else []
        self.used = ["kind", *(name for name in used if name != "text" or not self["column"].data)]
        for name in self.fields.keys() - self.used:
            self.fields[name] = forms.Field(required=False, widget=forms.HiddenInput)
        self._word_for_kind(offer)

    def _word_for_kind(self, offer: Offer) -> None:
        fields, kind = self.fields, self.chosen_kind
        if "column" in self.used:
            blank = {Kind.FIELD: _("Choose…"), Kind.RUBRIC: _("None"), Kind.CALLED: _("A fixed name")}
            columns = [(name, gettext("The column %(name)s") % {"name": name}) for name in self.columns]
            set_choices(fields["column"], [("", blank.get(kind, _("Fixed text"))), *columns])
        if kind == Kind.CALLED:
            fields["column"].label, fields["text"].label = _("Which function"), _("Function name")
        elif kind == Kind.REGEX:
            fields["pattern"].help_text = _("Use ^ and $ to match the whole answer.")
        elif kind == Kind.RUBRIC:
            fields["column"].label = _("Reference answer")
            fields["rubric"].help_text = _("Model-graded, with one more call for each answer. A judge can be wrong.")
            fields["model"].widget.attrs |= {"placeholder": DEFAULT_MODEL, "list": f"models-{self['connection'].data}"}
            set_choices(fields["connection"], offer.connection_choices())
        fields["limit"].label = _("Seconds") if kind == Kind.LATENCY else _("US dollars for one answer")

    def clean(self) -> None:
        needed = {
            "text": _("Type what to expect, or choose a column."),
            "pattern": _("Type a pattern."),
            "path": _("Type the field's name, or $ for the whole answer."),
            "limit": _("Type a limit."),
            "rubric": _("Say what a good answer is like."),
            "connection": _("Choose a connection."),
        } | ({"column": _("Choose a column.")} if self.chosen_kind == Kind.FIELD else {})
        for name in self.used:
            if name in needed and name not in self.errors and not str(self.cleaned_data[name] or "").strip():
                self.add_error(name, needed[name])
        typed = {name: self.cleaned_data.get(name) for name in self.used}
        if pattern := typed.get("pattern"):
            try:
                compiled(pattern, bool(typed["match_case"]))
            except PatternError as error:
                self.add_error("pattern", _PATTERN_ADVICE[error.cause] % {"detail": error.detail})
        if path := typed.get("path"):
            try:
                steps_of(path)
            except ValueError:
                self.add_error("path", _('Write a path such as label, items[0].price or ["a.b"].'))
        if unknown := [name for name in names_in(typed.get("rubric") or "") if name not in self.columns]:
            self.add_error("rubric", _("The dataset has no column called “%(name)s”.") % {"name": unknown[0]})

    def as_check(self) -> JsonObject:
        check = {name: self.cleaned_data[name] for name in self.used if self.cleaned_data[name]}
        if "limit" in check:
            check["limit"] = f"{check['limit']:f}"
        return {"model": DEFAULT_MODEL, **check} if self.chosen_kind == Kind.RUBRIC else check

    def ordered_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.used]
