from django.utils.translation import gettext_lazy as _

from playground.workbench.forms.sections.base import Section


class Tools(Section):
    id = "tools"
    title = _("Built-in tools")
    fields = {}
