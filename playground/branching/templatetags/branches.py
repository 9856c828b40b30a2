from django import template

from playground.runs.transcript import Contrast
from playground.workbench.differences import Difference, differences

register = template.Library()


@register.filter
def differing(contrast: Contrast) -> list[tuple[Difference, Difference]]:
    """Each setting that differs: the reply's own, and its sibling's."""
    own, other = differences([contrast.own, contrast.other])
    return list(zip(own, other, strict=True))
