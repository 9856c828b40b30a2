"""Counts, times and money as replies show them."""

from decimal import Decimal

from django import template
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def count(number: int) -> str:
    return f"{number:,}"


@register.filter
def duration(milliseconds: int) -> str:
    if milliseconds < 100:
        return _("%d ms") % milliseconds
    if milliseconds < 60_000:
        return _("%.1f s") % (milliseconds / 1000)
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    if minutes >= 60:
        return _("%(hours)d h %(minutes)d min") % {"hours": minutes // 60, "minutes": minutes % 60}
    return _("%(minutes)d min %(seconds)d s") % {"minutes": minutes, "seconds": seconds}


@register.filter
def dollars(amount: Decimal) -> str:
    """Cents at least, and two significant digits however small the amount."""
    places = max(2, 1 - amount.adjusted()) if amount else 2
    return f"${amount:,.{places}f}"
