"""Citations count UTF-8 bytes, and not always rightly. A page needs a block and a character."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE_BYTES = 512
_NEAR_CHARACTERS = 16
# Without a bound, thousands of citations that quote nothing would each search a whole long answer.
_SEARCHED_CHARACTERS = 20_000_000


class CitedText:
    """Texts that an upstream's offsets run across, each with the position of its block."""

    def __init__(self, texts: Iterable[tuple[int, str]]) -> None:
        pieces = [(block, text) for block, text in texts if text]
        self._blocks = [block for block, _ in pieces]
        self._starts = [0, *accumulate(len(text) for _, text in pieces)]
        self._text = "".join(text for _, text in pieces)
        self._bytes = utf8(self._text)
        strides = (self._bytes[at : at + _STRIDE_BYTES] for at in range(0, len(self._bytes), _STRIDE_BYTES))
        self._characters_before_stride = [0, *accumulate(map(_characters_begun, strides))]
        self._drift = 0
        self._search_allowance = _SEARCHED_CHARACTERS

    def locate(self, end_byte: int, quote: str = "") -> tuple[int, int] | None:
        """The block in which the cited words end, and the character. None if there is no text at all.

        `quote` is the cited words, if the upstream repeats them. Where they are found, they overrule the offset.
        """
        if not self._text:
            return None
        end = self._character_at(end_byte)
        if quote and not self._text.endswith(quote, 0, end):
            end = self._search(quote, end)
        piece = max(bisect_left(self._starts, end) - 1, 0)
        return self._blocks[piece], end - self._starts[piece]

    def _character_at(self, byte: int) -> int:
        """An offset within a character moves to that character's end."""
        byte = max(0, min(byte, len(self._bytes)))
        stride = byte // _STRIDE_BYTES
        return self._characters_before_stride[stride] + _characters_begun(self._bytes[stride * _STRIDE_BYTES : byte])

    def _search(self, quote: str, stated: int) -> int:
        found = self._nearest_end(quote, stated, _NEAR_CHARACTERS)
        # Offsets that are far off tend to be off by about as much as the one before.
        expected, reach = max(0, min(stated + self._drift, len(self._text))), _NEAR_CHARACTERS
        while found is None and reach < 8 * len(self._text) and self._search_allowance > 0:
            found = self._nearest_end(quote, expected, reach)
            self._search_allowance -= min(2 * reach, len(self._text))
            reach *= 8
        if found is None:
            return stated
        self._drift = found - stated
        return found

    def _nearest_end(self, quote: str, end: int, reach: int) -> int | None:
        start = max(end - len(quote), 0)
        before = self._text.rfind(quote, max(start - reach, 0), end)
        after = self._text.find(quote, start, end + reach)
        ends = [at + len(quote) for at in (before, after) if at >= 0]
        return min(ends, key=lambda found: abs(found - end), default=None)


def utf8(text: str) -> bytes:
    """Half a surrogate pair takes three bytes, as does the character that would replace it."""
    return text.encode(errors="surrogatepass")


def _characters_begun(data: bytes) -> int:
    return len(data.translate(None, _CONTINUATION_BYTES))
