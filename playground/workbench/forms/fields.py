"""Fields that read what people really type."""

import re
import unicodedata
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from playground.core import limits

_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)")
_WHOLE = re.compile(r"[+-]?([0-9]{1,18}|[0-9]{1,3}([, _'][0-9]{3}){1,5})")
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\\": "\\"}


class NumberField(forms.Field):
    """Blank is None. The input is text, since a number input would throw away `0,7` before we saw it."""

    def __init__(self, lowest: int, highest: int, *, whole: bool = False, **options: Any) -> None:
        self.lowest, self.highest, self.whole = lowest, highest, whole
        attributes = {"placeholder": gettext_lazy("default"), "autocomplete": "off"}
        # A phone's number pads have no minus.
        attributes |= {"inputmode": "numeric" if whole else "decimal"} if lowest >= 0 else {}
        super().__init__(required=False, widget=forms.TextInput(attributes), **options)

    def to_python(self, value: Any) -> float | None:
        # Chinese input methods type full-width digits and their own full stop.
        text = unicodedata.normalize("NFKC", (value or "")[:100]).replace("。", ".").replace("−", "-").strip()
        if not text:
            return None
        number: float | None = None
        if self.whole and _WHOLE.fullmatch(text):
            number = int(re.sub("[, _']", "", text))
        elif not self.whole and _DECIMAL.fullmatch(text := text.replace(",", ".")):
            number = float(text)
        if number is None or not self.lowest <= number <= self.highest:
            message = (
                _("Type a whole number from %(lowest)s to %(highest)s, or leave it blank.")
                if self.whole
                else _("Type a number from %(lowest)s to %(highest)s, or leave it blank.")
            )
            raise ValidationError(message, params={"lowest": f"{self.lowest:,}", "highest": f"{self.highest:,}"})
        return number


class LongTextField(forms.Field):
    """Text exactly as typed, but for line endings. Only white space counts as blank."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> str:
        text: str = (value or "").replace("\r\n", "\n")
        if len(text) > limits.PROMPT_CHARACTERS:
            message = _(
                "This has %(length)s characters and the limit is %(limit)s. Shorten it, or attach it as a file."
            )
            raise ValidationError(
                message, params={"length": f"{len(text):,}", "limit": f"{limits.PROMPT_CHARACTERS:,}"}
            )
        return text if text.strip() else ""


class LinesField(forms.Field):
    """One string a line, with `\\n` for a line break inside one."""

    def __init__(self, most: int, **options: Any) -> None:
        self.most = most
        super().__init__(required=False, widget=forms.Textarea({"rows": 2, "spellcheck": "false"}), **options)

    def to_python(self, value: Any) -> list[str]:
        lines = [line for line in re.split("\r?\n", value or "") if line.strip()]
        if len(lines) > self.most:
            raise ValidationError(_("There can be at most %(most)d."), params={"most": self.most})
        return [re.sub(r"\\[ntr\\]", lambda escape: _ESCAPES[escape[0]], line) for line in lines]

    @staticmethod
    def as_typed(lines: list[str]) -> str:
        escapes = str.maketrans({character: escape for escape, character in _ESCAPES.items()})
        return "\n".join(line.translate(escapes) for line in lines)


class SwitchField(forms.BooleanField):
    """True when ticked, and otherwise unset."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> bool | None:
        return True if super().clean(value) else None
