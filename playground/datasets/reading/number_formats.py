"""A workbook's values as text: as Excel shows them, where that does not depend on the computer's region."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', re.DOTALL)
_PLAIN_NUMBER = re.compile(r"(?P<whole>[#0](?:[#,0]*[#0])?)(?:\.(?P<fixed>0*)(?P<optional>#*))?")
# Wide enough for the largest float with all of a format's decimals.
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return "TRUE" if value else "FALSE"
        case int() | float():
            # Excel keeps 15 digits, which is why it shows 0.1 + 0.2 as 0.3.
            return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), number_format)
        case datetime.datetime() if "h" not in _codes(number_format):
            return value.date().isoformat()
        case datetime.datetime():
            return value.isoformat(" ", "seconds" if "s" in _codes(number_format) else "minutes")
        case datetime.time():
            return value.isoformat("seconds" if "s" in _codes(number_format) else "minutes")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            text = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}"
            return f"{text}:{seconds:02}" if "s" in _codes(number_format) else text
    return str(value)


def _number(value: Decimal, number_format: str) -> str:
    sections = _sections(number_format)
    has_own_section = value < 0 and len(sections) > 1
    tokens = sections[1] if has_own_section else sections[0]
    places = [index for index, token in enumerate(tokens) if token in ("0", "#")]
    # Fractions, exponents, conditions and scaling would hide the value.
    if not places or any(token in ("/", "E", "e") or token[:2] in ("[<", "[>", "[=") for token in tokens):
        return f"{value:f}"
    before, digits, after = tokens[: places[0]], tokens[places[0] : places[-1] + 1], tokens[places[-1] + 1 :]
    if after[:1] == (",",) or "." in before:
        return f"{value:f}"
    text = _digits(abs(value) * 100 ** tokens.count("%"), digits)
    if text is None:
        return f"{value:f}"
    prefix, suffix = ("".join(map(_literal, part)) for part in (before, after))
    # A negative number that only its colour marks keeps its sign.
    sign = "-" if value < 0 and not (has_own_section and set(prefix + suffix) & set("-(")) else ""
    return f"{sign}{prefix}{text}{suffix}".strip()


def _digits(value: Decimal, tokens: tuple[str, ...]) -> str | None:
    if plain := _PLAIN_NUMBER.fullmatch("".join(tokens)):
        fixed, optional = len(plain["fixed"] or ""), len(plain["optional"] or "")
        rounded = _ROUNDING.quantize(value, Decimal(1).scaleb(-fixed - optional))
        whole, _, fraction = format(rounded, ",f" if "," in plain["whole"] else "f").partition(".")
        fraction = fraction.rstrip("0").ljust(fixed, "0")
        return whole.zfill(plain["whole"].count("0")) + (f".{fraction}" if fraction else "")
    # Digits set into a pattern, as in a postal code or a telephone number.
    slots = sum(token in ("0", "#") for token in tokens)
    if "." in tokens or value != value.to_integral_value() or value >= 10**slots:
        return None
    digits = iter(str(int(value)).zfill(tokens.count("0")).rjust(slots, "#"))
    return "".join(next(digits).strip("#") if token in ("0", "#") else _literal(token) for token in tokens)


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[tuple[str, ...]]:
    sections: list[tuple[str, ...]] = [()]
    # Excel's own formats are at most 255 characters long.
    for token in _TOKEN.findall(number_format[:255]):
        if token == ";":
            sections.append(())
        else:
            sections[-1] += (token,)
    return sections


@lru_cache(maxsize=256)
def _codes(number_format: str) -> str:
    codes = "".join(token for token in _sections(number_format)[0] if len(token) == 1).lower()
    return codes + "h" * ("s" in codes)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*?":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
