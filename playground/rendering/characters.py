"""Text that can be encoded, and that a browser reads back unchanged."""


def displayable(text: str) -> str:
    """Join surrogate pairs, and replace lone surrogates and NUL, so that the text can be encoded as UTF-8."""
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace("\0", "\ufffd")


def page_text(text: str) -> str:
    """Displayable text, with the only line ending that survives HTML parsing."""
    return displayable(text).replace("\r\n", "\n").replace("\r", "\n")


def escape(text: str) -> str:
    """Escape text exactly as HTML serialisers do, so that equal content gives equal strings."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\xa0", "&nbsp;")
