import pytest

from playground.core.addresses import is_public

PRIVATE_IPV4 = [
    *("127.0.0.1", "127.255.0.9", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1", "169.254.10.10"),
    *("100.64.0.1", "100.127.255.255", "224.0.0.1", "239.1.1.1", "0.0.0.0", "0.1.2.3", "255.255.255.255"),
    *("198.18.0.1", "240.0.0.1"),
]
PUBLIC_IPV4 = ["8.8.8.8", "172.32.0.1", "100.128.0.1", "223.5.5.5"]


def spellings(ipv4):
    high, low = (f"{int(a):02x}{int(b):02x}" for a, b in (ipv4.split(".")[:2], ipv4.split(".")[2:]))
    return [ipv4, f"::ffff:{ipv4}", f"64:ff9b::{ipv4}", f"2002:{high}:{low}::1"]


@pytest.mark.parametrize("ipv4", PRIVATE_IPV4)
def test_a_private_address_is_private_however_it_is_wrapped(ipv4):
    assert [address for address in spellings(ipv4) if is_public(address)] == []


@pytest.mark.parametrize("ipv4", PUBLIC_IPV4)
def test_a_public_address_is_public_however_it_is_wrapped(ipv4):
    assert all(is_public(address) for address in spellings(ipv4))


@pytest.mark.parametrize(
    "address",
    ["::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff0e::1", "::10.0.0.1", "64:ff9b:1::1", "2001::1"],
)
def test_special_ipv6_addresses_are_not_public(address):
    assert not is_public(address)


def test_a_global_ipv6_address_is_public():
    assert is_public("2607:f8b0:4004:800::200a")


@pytest.mark.parametrize("text", ["", "example.com", "2130706433", "0x7f.1", "127.1"])
def test_what_is_not_plainly_an_address_is_not_public(text):
    assert not is_public(text)
