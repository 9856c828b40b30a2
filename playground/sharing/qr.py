from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _


def qr_svg(url: str) -> SafeString:
    """An <svg> that fills its parent's width. It is black on white in any theme, which is what scanners expect."""
    import segno

    code = segno.make_qr(url, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr-code", title=_("QR code")))
