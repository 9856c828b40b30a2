from django.utils.translation import gettext_lazy as _

from playground.workbench.forms.sections.base import Section


class MediaOutput(Section):
    id = "output"
    title = _("Image and speech")
    fields = {}
