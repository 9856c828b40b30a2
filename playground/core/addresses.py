"""Which network addresses count as public."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

GOOGLE_URL = "https://generativelanguage.googleapis.com"
GATEWAY_URL = "https://aiproxy-api.cloudcare.cn"

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


def parse_address(host: str) -> IPv4Address | IPv6Address | None:
    """The address that a host spells out, or None for a name."""
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_public(host: str) -> bool:
    """Whether this is an IP address on the open internet. An IPv4 address wrapped in IPv6 is judged as itself."""
    address = parse_address(host)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        wrapped = address.ipv4_mapped or address.sixtofour or translated
        if wrapped is None:
            return address in _GLOBAL_UNICAST and address.is_global
        address = wrapped
    return address is not None and address.is_global and not address.is_multicast


def is_loopback(host: str) -> bool:
    address = parse_address(host)
    return address.is_loopback if address else host == "localhost"
