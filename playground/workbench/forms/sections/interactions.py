from django.utils.translation import gettext_lazy as _

from playground.workbench.forms.sections.base import Section


class Interactions(Section):
    id = "interactions"
    title = _("Storage and agents")
    fields = {}
