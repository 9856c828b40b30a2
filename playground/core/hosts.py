"""The names and origins under which this server answers."""

from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port, validate_host
from yarl import URL


def origin_of(address: str) -> str | None:
    """Scheme, host and port as a browser writes them, or None for what is not a web address."""
    try:
        url = URL(address)
        return str(url.origin()) if url.scheme in ("http", "https") else None
    except ValueError:
        return None


def public_origin(value: str) -> str:
    """Check and tidy the value of PLAYGROUND_PUBLIC_URL. Empty means that there is none."""
    address = value.strip()
    if not address:
        return ""
    origin = origin_of(address)
    if origin is None or URL(address).path != "/":
        raise ImproperlyConfigured(
            "PLAYGROUND_PUBLIC_URL must be an address with no path, such as https://playground.example.com."
        )
    return origin


def is_own_host(host: str) -> bool:
    """Whether a Host header means this server.

    Any IP address does. The danger in an unknown host is a stranger's DNS name pointed at us, and an address is none.
    """
    domain, _port = split_domain_port(host)
    try:
        ip_address(domain.strip("[]"))
    except ValueError:
        return bool(domain) and validate_host(domain, settings.HOST_NAMES)
    return True
