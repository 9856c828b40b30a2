from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.datasets.models import Dataset
from playground.datasets.reading.files import check_size
from playground.datasets.reading.table import Choices, UnreadableError
from playground.prompts.access import readable_versions
from playground.teams.access import teams_of
from playground.teams.models import WORKING_ROLES

DETECTED = {"": _("As detected")}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": _("Western (Windows-1252)"),
    "mac-roman": _("Western (Mac)"),
    "cp850": _("Western (DOS)"),
    "gb18030": _("Simplified Chinese (GBK)"),
    "big5": _("Traditional Chinese (Big5)"),
    "cp932": _("Japanese (Shift JIS)"),
    "cp949": _("Korean (EUC-KR)"),
    "cp1250": _("Central European (Windows-1250)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "cp1253": _("Greek (Windows-1253)"),
    "cp1254": _("Turkish (Windows-1254)"),
    "cp1255": _("Hebrew (Windows-1255)"),
    "cp1256": _("Arabic (Windows-1256)"),
    "cp1257": _("Baltic (Windows-1257)"),
    "cp1258": _("Vietnamese (Windows-1258)"),
    "cp874": _("Thai (Windows-874)"),
}
DELIMITER_NAMES = {
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab"),
    "bar": _("Vertical bar"),
    "none": _("None: one column"),
}


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, TSV, JSONL, a JSON array or an Excel workbook, of up to %(size)s MB and %(rows)s rows.")
        % {"size": limits.DATASET_FILE_BYTES // limits.MEGABYTE, "rows": f"{limits.DATASET_ROWS:,}"},
    )

    def clean_file(self) -> Any:
        try:
            check_size(self.cleaned_data["file"].size)
        except UnreadableError as error:
            raise ValidationError(str(error)) from None
        return self.cleaned_data["file"]


def _line_field(label: Any, help_text: Any) -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": DETECTED[""]})
    return forms.IntegerField(label=label, help_text=help_text, required=False, min_value=0, widget=widget)


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(label=_("Encoding"), required=False, choices=DETECTED | ENCODINGS)
    delimiter = forms.ChoiceField(label=_("Delimiter"), required=False, choices=DETECTED | DELIMITER_NAMES)
    plain_quotes = forms.BooleanField(label=_("Quotes are ordinary text"), required=False)
    sheet = forms.IntegerField(label=_("Sheet"), required=False, widget=forms.Select)
    header = _line_field(_("Header row"), _("Its line, or 0 for none."))
    skip = _line_field(_("Lines to skip"), _("From the top of the file."))

    def choices(self) -> Choices:
        """Those that are valid. The others show their errors."""
        self.is_valid()
        return Choices(**self.cleaned_data)

    def offer_sheets(self, names: list[str]) -> None:
        self.fields["sheet"].widget.choices = [*DETECTED.items(), *enumerate(names)]


class TargetForm(forms.Form):
    dataset: "forms.ModelChoiceField[Model]" = forms.ModelChoiceField(
        None, label=_("Save to"), required=False, empty_label=_("A new dataset")
    )
    name = forms.CharField(label=_("Name"), required=False, max_length=limits.DATASET_NAME_CHARACTERS)
    team: "forms.ModelChoiceField[Model]" = forms.ModelChoiceField(
        None, label=_("Belongs to"), required=False, empty_label=_("Only me")
    )
    version: "forms.ModelChoiceField[Model]" = forms.ModelChoiceField(
        None, label=_("Check against a prompt"), required=False, empty_label=_("None")
    )

    def __init__(self, user: User, data: Any, default_name: str) -> None:
        super().__init__(data)
        self.default_name = default_name[: limits.DATASET_NAME_CHARACTERS]
        fields: dict[str, Any] = self.fields
        fields["name"].widget.attrs["placeholder"] = self.default_name
        fields["dataset"].queryset = Dataset.editable(user).order_by("-changed_at")
        fields["team"].queryset = teams_of(user, WORKING_ROLES)
        versions = readable_versions(user).only("number", "prompt__name")
        fields["version"].queryset = versions.order_by("-prompt__saved_at", "-number")

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"] or self.default_name)
