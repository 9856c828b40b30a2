"""An answer's sources as readers get them, on the page and in a report."""

import json
import re
from dataclasses import dataclass
from urllib.parse import quote

from django.utils.translation import gettext as _

from playground.gemini.grounding import Grounding, Source
from playground.rendering import displayable

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]", re.IGNORECASE)


def web_link(uri: str) -> str:
    """The address if it is safe to link to, with nothing in it that could end a link in HTML or Markdown."""
    return quote(displayable(uri), safe="%/:?#[]@!$&'()*+,;=~") if _WEB_ADDRESS.match(uri) else ""


def one_line(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class NumberedSource:
    number: int
    source: Source

    @property
    def link(self) -> str:
        return web_link(self.source.uri)

    @property
    def title(self) -> str:
        return self.source.title.strip() or self.source.uri or _("Untitled source")

    @property
    def remarks(self) -> list[str]:
        source = self.source
        kinds = {"image": _("image"), "file": _("file"), "place": "Google Maps", "recitation": _("recited text")}
        remarks = [kinds[source.kind]] if source.kind in kinds else []
        if source.page is not None:
            remarks.append(_("page %s") % source.page)
        if source.uri and not self.link and source.uri != self.title:
            remarks.append(source.uri)
        return remarks + [f"{name}: {one_line(value)}" for name, value in source.metadata.items()]

    @property
    def reviews(self) -> list[dict[str, str]]:
        return [
            {"title": review.title or _("Review"), "link": web_link(review.uri), "text": review.text}
            for review in self.source.reviews
        ]


def numbered_sources(grounding: Grounding) -> list[NumberedSource]:
    return [NumberedSource(number, grounding.sources[index]) for index, number in _numbers(grounding).items()]


def _numbers(grounding: Grounding) -> dict[int, int]:
    """Each source's number, by its index. Places come first, as Google's terms want them straight after the text."""
    order = sorted(range(len(grounding.sources)), key=lambda index: grounding.sources[index].kind != "place")
    return {index: number for number, index in enumerate(order, 1)}


def cited_numbers(grounding: Grounding, block: int) -> dict[int, set[int]]:
    """The numbers of the sources that a text cites, by where the cited words end."""
    numbers: dict[int, set[int]] = {}
    number_of = _numbers(grounding)
    for citation in grounding.citations:
        known = {number_of[index] for index in citation.sources if index in number_of}
        if citation.block == block and known:
            numbers.setdefault(citation.end, set()).update(known)
    return numbers
