from django import template

from playground.files.models import Attachment
from playground.sharing.copies import Treatment, treatment_of

register = template.Library()


@register.filter
def is_withheld(attachment: Attachment) -> bool:
    return treatment_of(attachment) == Treatment.WITHHELD
