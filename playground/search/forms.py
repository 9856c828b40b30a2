from django import forms
from django.utils.translation import gettext_lazy as _

from playground.core import limits
from playground.search.finding import LAST_ID


class SearchForm(forms.Form):
    # A space at the end says that the last word is whole.
    q = forms.CharField(
        required=False,
        strip=False,
        max_length=limits.SEARCH_CHARACTERS,
        error_messages={
            "max_length": _("Search for at most %(limit_value)d characters. This has %(show_value)d."),
            "null_characters_not_allowed": _("The search holds a null character. Type it again."),
        },
    )
    before = forms.IntegerField(required=False, min_value=1, max_value=LAST_ID)
