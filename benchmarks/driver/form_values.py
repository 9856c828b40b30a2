"""What a browser would post for a page's controls."""

from html.parser import HTMLParser


class _Controls(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, str] = {}
        self._select = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        name, value = found.get("name"), found.get("value") or ""
        if tag == "select":
            self._select = name or ""
        elif tag == "option" and self._select and ("selected" in found or self._select not in self.values):
            self.values[self._select] = value
        elif tag in ("input", "textarea") and name:
            if found.get("type") not in ("checkbox", "radio"):
                self.values[name] = value
            elif "checked" in found:
                self.values[name] = value if "value" in found else "on"

    def handle_endtag(self, tag: str) -> None:
        if tag == "select":
            self._select = ""


def form_values(html: str) -> dict[str, str]:
    """Text areas count as empty."""
    controls = _Controls()
    controls.feed(html)
    return controls.values
