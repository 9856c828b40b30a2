"""Keys and addresses as people paste them, made clean or refused with the reason."""

import re
import unicodedata

import httpx
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core.addresses import is_loopback, parse_address

_QUOTES = "\"'`“”‘’"
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_API_PATH = re.compile(r"/v1(beta|alpha)?(/(models|interactions|openai)(/.*)?)?$")


def clean_key(text: str) -> str:
    key = re.sub(r"(?i)^bearer\s+", "", _trim(text))
    if not re.fullmatch(r"[!-~]*", key):
        raise ValidationError(
            _("The key has a space, a line break or a character that keys never have. Copy it again from its source.")
        )
    return key


def clean_base_url(text: str) -> str:
    """The part of an address that comes before the API version."""
    url = _parse(without_credentials(text))
    if url is None or url.scheme not in ("http", "https"):
        raise ValidationError(_("Enter an address such as https://gateway.example.com or http://localhost:4000."))
    path = _API_PATH.sub("", url.raw_path.decode().rstrip("/")).rstrip("/")
    # Parsed again, since httpx drops a default port only after a lower-case scheme.
    return str(httpx.URL(f"{url.scheme}://{url.netloc.decode()}{path}"))


def clean_full_url(text: str) -> str:
    """An address that is kept and shown whole, so it may hold no user name or password."""
    url = _parse(_trim(text))
    if url is None or url.scheme not in ("http", "https"):
        raise ValidationError(_("Enter an address such as https://api.example.com/mcp."))
    if url.userinfo:
        raise ValidationError(_("Take the user name and password out of the address, and send them in a header."))
    return str(url)


def clean_host(text: str) -> str:
    """`host` or `host:port`, spelled as in a clean base URL. A whole URL gives its own; a CIDR range is refused."""
    text = without_credentials(text)
    authority, _slash, path = text.split("://")[-1].partition("/")
    # This scheme has no default port, so a typed 80 or 443 is kept.
    url = _parse(f"host://[{text}]" if ":" in text and parse_address(text) else f"host://{authority}")
    if url is None or path.isdigit():
        raise ValidationError(_("Enter one host, such as llm.internal, or a host and port such as 10.0.0.5:4000."))
    return url.netloc.decode()


def clean_names(text: str) -> list[str]:
    """Names on lines of their own, or in a list with commas, each once."""
    names = (_trim(name) for name in re.split(r"[\s,，、;；\[\]]+", text))
    return list(dict.fromkeys(filter(None, names)))


def without_credentials(text: str) -> str:
    """An address, valid or not, without the parts that may hold a secret: user, password, query and fragment."""
    return re.sub(r"^([^/]*//)?[^/]*@", r"\1", re.split(r"[?#]", _trim(text), maxsplit=1)[0])


def _trim(text: str) -> str:
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return visible.strip().strip(_QUOTES).strip()


def _parse(text: str) -> httpx.URL | None:
    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        if "://" not in text and is_loopback(url.host):
            url = httpx.URL(f"http://{text}")
        is_host = parse_address(url.host) or _HOST_NAME.fullmatch(url.raw_host.decode().removesuffix("."))
    except (httpx.InvalidURL, UnicodeError):
        return None
    has_port = url.port is None or 0 < url.port < 65536
    return url if is_host and has_port and not re.search(r"\s", text) else None
