from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.access import default_connection
from playground.core import limits
from playground.gateway.access import connections_for_tokens
from playground.gateway.models import Capture, Token
from playground.gemini.reply import Status
from playground.runs.endings import STATUS_LOOKS


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80, help_text=_("The application that will use it."))
    connection = forms.ChoiceField(
        label=_("Connection"),
        help_text=_("Calls use its key and its budget. Someone else's is listed only if it lets guests run on it."),
    )
    keep_days = forms.IntegerField(
        label=_("Days to keep its calls"), initial=7, min_value=1, max_value=limits.API_KEEP_DAYS
    )

    def __init__(self, user: User, data: Any = None) -> None:
        default = default_connection(user)
        super().__init__(data, initial={"connection": default and default.pk})
        self._user, self._connections = user, {str(each.pk): each for each in connections_for_tokens(user)}
        _choice_field(self, "connection").choices = [(id, each.label) for id, each in self._connections.items()]

    def token(self) -> Token:
        fields = self.cleaned_data | {"connection": self._connections[self.cleaned_data["connection"]]}
        return Token(owner=self._user, **fields)


class FilterForm(forms.Form):
    token = forms.ChoiceField(label=_("Token"), required=False)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[
            ("", _("Any status")),
            (Status.RUNNING.value, _("Running")),
            *((str(status), look.label) for status, look in STATUS_LOOKS.items()),
        ],
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        tokens = Token.objects.filter(owner=user).order_by("-created_at")
        _choice_field(self, "token").choices = [("", _("Any token")), *((str(each.pk), str(each)) for each in tokens)]

    def narrow(self, captures: QuerySet[Capture]) -> QuerySet[Capture]:
        if not self.is_valid():
            return captures.none()
        chosen = {"token": self.cleaned_data["token"], "run__status": self.cleaned_data["status"]}
        return captures.filter(**{name: value for name, value in chosen.items() if value})


def _choice_field(form: forms.Form, name: str) -> forms.ChoiceField:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    return field
