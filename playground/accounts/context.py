from django.conf import settings
from django.http import HttpRequest


def oidc_label(request: HttpRequest) -> dict[str, str]:
    """Templates get the provider's name alone: the rest of its configuration holds the secret."""
    return {"oidc_label": settings.OIDC.label if settings.OIDC else ""}
