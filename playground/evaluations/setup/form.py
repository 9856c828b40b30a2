"""The whole form: its own fields, and those of its variants and checks."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.datasets.columns import match
from playground.evaluations.checks.kinds import Kind
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.evaluations.setup.check_form import CheckForm
from playground.evaluations.setup.draft import Draft
from playground.evaluations.setup.fields import AmountField, one_of, set_choices
from playground.evaluations.setup.offer import Offer
from playground.evaluations.setup.proposals import likely_input, proposed_checks
from playground.evaluations.setup.templating import FINAL_TURN, needed_variables, takes_final_turn, with_final_turn
from playground.evaluations.setup.variant_form import VariantForm, labelled
from playground.workbench.forms.fields import NumberField


class SetupForm(forms.Form):
    use_required_attribute = False

    name = forms.CharField(label=_("Name"), required=False, max_length=limits.TITLE_CHARACTERS)
    team = one_of(_("Belongs to"))
    dataset = one_of(_("Dataset"), _("Choose a dataset."))
    repeats = NumberField(1, limits.REPEATS, whole=True, label=_("Repeats"), help_text=_("Answers for each row."))
    concurrency = NumberField(
        1, limits.EVALUATION_CONCURRENCY, whole=True, label=_("Concurrency"), help_text=_("Calls at once, at most.")
    )
    cap = AmountField(label=_("Spending cap in US dollars"))

    def __init__(self, draft: Draft, offer: Offer) -> None:
        """Fills in the draft's gaps: columns that match, and proposed checks."""
        super().__init__(draft)
        self.draft, self.offer = draft, offer
        offer.load_versions(draft.values_of("variant", "version"))
        self.chosen_dataset = offer.datasets.get(draft.get("dataset", ""))
        self.columns: list[str] = self.chosen_dataset.columns if self.chosen_dataset else []
        self.variants = [VariantForm(draft, key, offer) for key in draft.keys_of("variant")]
        self.versions = [variant.chosen_version for variant in self.variants if variant.chosen_version]
        needed = (name for version in self.versions for name in needed_variables(version))
        self.variables = list(dict.fromkeys(needed)) if self.chosen_dataset else []
        self._add_mapping()
        if self.chosen_dataset and self.variants[0].chosen_version:
            taken = [draft[f"column-{name}"] for name in self.variables]
            draft.propose(proposed_checks(self.variants[0].saved, self.columns, taken))
        self.checks = [CheckForm(draft, key, offer, self.columns) for key in draft.keys_of("check")]
        self._add_choices()

    def _add_mapping(self) -> None:
        matches = match(self.variables, self.columns)
        choices = [("", _("Choose…")), *((column, column) for column in self.columns)]
        for name, index in matches.items():
            field = one_of("{{" + name + "}}", _("Choose the column that fills this."), choices=choices)
            guess = "" if index is None else self.columns[index]
            if name == FINAL_TURN:
                field.label, guess = _("Final turn"), likely_input(self.columns)
                field.help_text = _("It is sent after the examples, in place of a saved question.")
            if self.draft.get(f"column-{name}") not in self.columns:
                self.draft[f"column-{name}"] = guess
            field.widget.attrs["id"] = f"id_column-{self.variables.index(name)}"
            self.fields[f"column-{name}"] = field

    def _add_choices(self) -> None:
        datasets = [
            (id, f"{each} · {each.team}" if each.team else each.name) for id, each in self.offer.datasets.items()
        ]
        set_choices(self.fields["dataset"], [("", _("Choose…")), *datasets])
        set_choices(self.fields["team"], [("", _("Only me")), *((id, t.name) for id, t in self.offer.teams.items())])
        if self.draft.get("team"):
            self.fields["team"].help_text = _("Its members will see the prompts, the rows and the answers.")
        placeholders = {"name": self._usual_name(), "repeats": 1, "concurrency": Plan.concurrency, "cap": _("None")}
        for name, placeholder in placeholders.items():
            self.fields[name].widget.attrs["placeholder"] = placeholder

    def _usual_name(self) -> str:
        if not (self.versions and self.chosen_dataset):
            return ""
        names = {"prompt": self.versions[0].prompt.name, "dataset": self.chosen_dataset.name}
        return (gettext("%(prompt)s on %(dataset)s") % names)[: limits.TITLE_CHARACTERS]

    def mapping_fields(self) -> list[forms.BoundField]:
        return [self[f"column-{name}"] for name in self.variables]

    @property
    def has_options(self) -> bool:
        return bool(self.draft.get("repeats") or self.draft.get("concurrency"))

    def clean(self) -> dict[str, Any]:
        if self.chosen_dataset and not self.chosen_dataset.row_count:
            self.add_error("dataset", _("This dataset has no rows yet. Add some, or choose another."))
        elif self.chosen_dataset:
            self._check_size(self.chosen_dataset.row_count * len(self.variants))
        plain = [v.chosen_version for v in self.variants if v.chosen_version and not v.asks_for_structure]
        for check in self.checks:
            if check.chosen_kind == Kind.SCHEMA and plain:
                message = _("%(version)s has no schema. Remove this check, or choose another version.")
                check.add_error("kind", message % {"version": plain[0].label})
        return self.cleaned_data

    def _check_size(self, answers: int) -> None:
        if (total := answers * (self.cleaned_data.get("repeats") or 1)) > limits.EVALUATION_CELLS:
            message = _(
                "That makes %(total)s answers, and the limit is %(limit)s. Use fewer rows, variants or repeats."
            )
            figures = {"total": f"{total:,}", "limit": f"{limits.EVALUATION_CELLS:,}"}
            self.add_error("dataset" if answers > limits.EVALUATION_CELLS else "repeats", message % figures)

    def is_valid(self) -> bool:
        parts = [super().is_valid(), *(part.is_valid() for part in [*self.variants, *self.checks])]
        return all(parts) and bool(self.checks)

    def overlook_gaps(self) -> None:
        """Until Start is pressed an empty field is no mistake, except for a variable that matches no column."""
        unmapped = [f"column-{name}" for name in self.variables if name != FINAL_TURN]
        for part in [self, *self.variants, *self.checks]:
            for name in list(part.errors):
                if not part[name].data and name not in unmapped:
                    del part.errors[name]

    def plan(self) -> Plan | None:
        """With the checks that are complete, so that an estimate can be shown early. None while more is missing."""
        if self.errors.keys() - {"name", "cap"} or not all(variant.is_valid() for variant in self.variants):
            return None
        assert self.chosen_dataset
        typed = self.cleaned_data
        team = self.offer.teams.get(typed["team"])
        return Plan(
            name=typed.get("name") or self._usual_name(),
            dataset=self.chosen_dataset,
            variants=labelled([_planned(variant) for variant in self.variants], is_shared=team is not None),
            mapping={name: self.columns.index(typed[f"column-{name}"]) for name in self.variables},
            checks=[check.as_check() for check in self.checks if check.is_valid()],
            repeats=typed["repeats"] or Plan.repeats,
            concurrency=typed["concurrency"] or Plan.concurrency,
            cap=typed.get("cap"),
            team=team,
        )


def _planned(form: VariantForm) -> VariantPlan:
    version = form.chosen_version
    assert version
    plan = VariantPlan(
        version.label, form.chosen_connection, form.settings(), version.messages(), version.files(), version
    )
    return with_final_turn(plan) if takes_final_turn(version) else plan
