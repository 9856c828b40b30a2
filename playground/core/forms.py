from django.forms import RadioSelect
from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Draws every form and field with the product's own markup."""

    form_template_name = "core/form.html"
    field_template_name = "core/field.html"


class SegmentedRadio(RadioSelect):
    template_name = "core/segmented.html"
