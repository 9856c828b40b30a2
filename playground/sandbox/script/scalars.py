"""Plausible strings and numbers for a property, taken from the prompt where it has them."""

import math
import re
import uuid
from datetime import date, timedelta
from fractions import Fraction
from random import Random
from typing import Any

from playground.sandbox.errors import Json
from playground.sandbox.script.phrases import phrases_for

BOUND_KEYWORDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf")
MONEY = "price amount total cost refund"
PRICE = r"[$€£¥](\d{1,9}(?:\.\d\d)?)\b(?!,\d)"
PERSON = r"[A-Z][a-z]+ [A-Z][a-z]+"
# Words in a format or a property's name; a pattern that finds such a value in the prompt; stand-ins.
STRINGS = (
    ("email", r"([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)", ("maya@example.com", "jonas@example.org", "lin@example.net")),
    ("uri url link website", r"(https?://[\w./-]+\w)", ("https://example.com/docs", "https://example.org/help")),
    ("phone", r"(\+\d[\d -]{6,16}\d)", ("+1 202 555 0143", "+44 20 7946 0958")),
    ("hostname host domain", None, ("example.com", "example.org")),
    ("ipv4 ip", None, ("192.0.2.14", "198.51.100.7")),
    ("ipv6", None, ("2001:db8::14", "2001:db8::7")),
    ("duration", None, ("PT45M", "P2D")),
    ("time", None, ("09:30:00Z", "14:05:00Z")),
    ("id number reference sku code", r"((?:\b[A-Z]{1,5}-?|#)\d[\d-]{2,12})\b", ("A-10482", "B-20931", "C-77310")),
    ("city location place destination", r"\b(?:in|for|to) ([A-Z][a-z]+)", ("Lisbon", "Kyoto", "Nairobi", "Oslo")),
    ("country", None, ("Portugal", "Japan", "Kenya", "Norway")),
    ("address street", None, ("12 Harbour Street", "48 Maple Avenue")),
    ("currency", r"\b(USD|EUR|GBP|CNY|JPY)\b", ("USD", "EUR", "GBP")),
    ("language locale", None, ("en", "zh", "pt")),
    ("color colour", None, ("teal", "amber", "indigo")),
    ("company organization organisation", None, ("Harbour Supply", "Juniper Labs")),
    ("product item device", None, ("Desk lamp", "Travel kettle", "Wireless keyboard")),
    ("status state", None, ("open", "pending", "resolved")),
    ("sentiment mood tone", None, ("neutral", "frustrated", "pleased")),
    ("tag keyword label category topic", None, ("billing", "delivery", "account", "hardware", "follow-up")),
    (
        "name customer author person user contact",
        rf"(?:From:|[Nn]ame is|I am|I'm|[Tt]his is|[Rr]egards,|Thanks,|—)\s{{1,4}}({PERSON})",
        ("Maya Okafor", "Jonas Berg", "Lin Wei", "Sofia Marin"),
    ),
)
NUMBERS = (
    ("age", 18, 75),
    ("year", 1995, 2026),
    ("rating stars priority severity urgency", 1, 5),
    ("confidence probability score ratio", 0, 1),
    ("latitude lat", -60, 60),
    ("longitude lng lon", -170, 170),
    ("temperature", 5, 30),
    (MONEY, 10, 250),
    ("count quantity", 1, 9),
    ("id", 1000, 9999),
)


def _name_words(name: str) -> set[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name[:100])}
    return words | {word.removesuffix("s") for word in words}


class Scalars:
    def __init__(self, prompt: str, random: Random) -> None:
        self.prompt = prompt
        self.random = random
        self.phrases = phrases_for(prompt)
        self.words = set(re.findall(r"\w+", prompt.lower()))
        self.searched: set[str] = set()

    def option(self, options: list[Any]) -> Any:
        """One that the prompt mentions, the first time; any of them after that."""
        mentioned = [option for option in options if isinstance(option, str) and option.lower() in self.words]
        self.words -= {option.lower() for option in mentioned}
        return self.random.choice(mentioned or options)

    def string(self, schema: Json, name: str) -> str:
        text = self._text({schema["format"]}) if "format" in schema else None
        text = text or self._text(_name_words(name))
        if text is None:
            short = _name_words(name) & {"title", "subject", "headline"}
            text = self.random.choice(self.phrases.titles if short else self.phrases.values)
        return text.ljust(int(schema.get("minLength", 0)), ".")[: int(schema.get("maxLength", 1 << 30))]

    def number(self, schema: Json, name: str, whole: bool) -> float:
        words = _name_words(name)
        ranges = ((low, high) for names, low, high in NUMBERS if words & set(names.split()))
        usual: tuple[int | Fraction, int | Fraction] = next(ranges, (1, 100))
        if words & set(MONEY.split()) and (price := self._find_once(PRICE)):
            usual = (Fraction(price), Fraction(price))
        # Counting in whole steps keeps bounds and multiples exact.
        bounds = {key: Fraction(str(value)) for key, value in schema.items() if key in BOUND_KEYWORDS}
        step = bounds.get("multipleOf", Fraction(1, 100))
        if whole:
            step = Fraction(step.numerator)
        low, high = _step_range(bounds, step)
        if low > high and not whole:
            lowest = bounds.get("minimum", bounds.get("exclusiveMinimum", 0))
            return float((lowest + bounds.get("maximum", bounds.get("exclusiveMaximum", 0))) / 2)
        start, end = max(low, math.ceil(usual[0] / step)), min(high, math.floor(usual[1] / step))
        if start > end:
            start = low if low > -math.inf else min(high, 10) - 10
            end = min(high, start + 100)
        value = self.random.randint(int(start), int(end)) * step
        return int(value) if value.denominator == 1 else float(value)

    def _text(self, words: set[str]) -> str | None:
        if words & {"date", "date-time", "timestamp", "deadline", "birthday"}:
            day = date(2026, 1, 1) + timedelta(self.random.randrange(365))
            return f"{day}T09:30:00Z" if words & {"date-time", "timestamp"} else str(day)
        if "uuid" in words:
            return str(uuid.UUID(int=self.random.getrandbits(128), version=4))
        for names, pattern, stand_ins in STRINGS:
            if words & set(names.split()):
                return self._find_once(pattern) or self.random.choice(stand_ins)
        return None

    def _find_once(self, pattern: str | None) -> str | None:
        if pattern is None or pattern in self.searched:
            return None
        self.searched.add(pattern)
        found = re.search(pattern, self.prompt, re.ASCII)
        return found[1] if found else None


def _step_range(bounds: dict[str, Fraction], step: Fraction) -> tuple[float, float]:
    """The least and greatest number of steps that the bounds allow."""
    low, high = -math.inf, math.inf
    if "minimum" in bounds:
        low = math.ceil(bounds["minimum"] / step)
    if "exclusiveMinimum" in bounds:
        low = max(low, math.floor(bounds["exclusiveMinimum"] / step) + 1)
    if "maximum" in bounds:
        high = math.floor(bounds["maximum"] / step)
    if "exclusiveMaximum" in bounds:
        high = min(high, math.ceil(bounds["exclusiveMaximum"] / step) - 1)
    return low, high
