from django import template
from django.utils.translation import gettext as _

from playground.gemini.usage import Usage
from playground.runs.tool_words import tool_name

register = template.Library()


@register.filter
def tokens_by_use(usage: Usage) -> list[tuple[str, list[tuple[str, int]]]]:
    uses = {
        "input": _("Input tokens"),
        "cached": _("Cached tokens"),
        "tool_use": _("Tool tokens"),
        "output": _("Output tokens"),
    }
    words = {
        "text": _("text"),
        "image": _("image"),
        "audio": _("audio"),
        "video": _("video"),
        "document": _("document"),
    }
    rows: dict[str, list[tuple[str, int]]] = {use: [] for use in uses}
    for (use, modality), tokens in usage.by_modality.most_common():
        if tokens:
            rows.setdefault(use, []).append((words.get(modality, modality), tokens))
    return [(uses.get(use, use), counts) for use, counts in rows.items() if counts]


@register.filter
def grounding_uses(usage: Usage) -> list[tuple[str, int]]:
    return [(tool_name(tool), uses) for tool, uses in usage.grounding.items() if uses]
