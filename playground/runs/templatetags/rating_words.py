from django import template
from django.utils.translation import gettext_lazy as _

register = template.Library()

_WORDS = {
    "harassment": _("Harassment"),
    "hate_speech": _("Hate speech"),
    "sexually_explicit": _("Sexually explicit"),
    "dangerous_content": _("Dangerous content"),
    "civic_integrity": _("Civic integrity"),
    "jailbreak": _("Jailbreak"),
    "negligible": _("Negligible risk"),
    "low": _("Low risk"),
    "medium": _("Medium risk"),
    "high": _("High risk"),
}


@register.filter
def rating_words(name: str) -> str:
    """A safety rating's category or probability."""
    return str(_WORDS.get(name, name))
