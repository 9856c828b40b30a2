"""Figures and conclusions in plain words."""

from django.utils.translation import gettext as _

from playground.evaluations.results.statistics import SIGNIFICANCE
from playground.evaluations.results.summary import Comparison

_SMALLEST_P = 0.001


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.001), 0.999):.1%}"


def conclusion(comparison: Comparison) -> str:
    if not comparison.rows:
        return _("No row has been finished by both yet.")
    if not (comparison.fixed or comparison.broken):
        return _("No difference from the baseline.")
    p_value = comparison.p_value
    if not comparison.could_be_chance:
        is_better = len(comparison.fixed) > len(comparison.broken)
        words = (
            _("Better than the baseline, and unlikely to be chance (%(p)s).")
            if is_better
            else _("Worse than the baseline, and unlikely to be chance (%(p)s).")
        )
    elif p_value < SIGNIFICANCE:
        words = _("The difference could be chance, as several variants are compared (%(p)s).")
    else:
        words = _("The difference could be chance (%(p)s).")
    return words % {"p": f"p < {_SMALLEST_P}" if p_value < _SMALLEST_P else f"p = {p_value:.2g}"}
