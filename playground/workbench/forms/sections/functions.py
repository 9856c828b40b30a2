from django.utils.translation import gettext_lazy as _

from playground.workbench.forms.sections.base import Section


class Functions(Section):
    id = "functions"
    title = _("Functions")
    fields = {}
