"""The words in which the tables under rules/ say who may do what."""

from collections.abc import Callable
from dataclasses import dataclass

NOBODY = frozenset()
OWNER = frozenset({"owner"})
EDITORS = OWNER | {"editor"}
MEMBERS = EDITORS | {"viewer"}
ADMINISTRATOR = frozenset({"administrator"})
SIGNED_IN = MEMBERS | ADMINISTRATOR | {"outsider"}
LINK_HOLDER = frozenset({"link holder"})
"""Signed out, and the only one who knows the token."""
EVERYONE = SIGNED_IN | LINK_HOLDER | {"visitor"}


@dataclass(frozen=True)
class Rule:
    method: str
    """GET, POST or SOCKET."""
    allowed: frozenset
    args: Callable = lambda world: []
    """The URL's arguments. Anyone but the link holder gets a made-up token in place of the first, if `has_token`."""
    data: Callable = lambda world: {}
    has_token: bool = False
