"""Turning text into the terms that are indexed and asked for. The databases' own tokenizers only split at spaces."""

import re
import unicodedata

LONGEST_TERM = 64
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, in which spaces do not say where a word ends.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
_LETTER = rf"[^\W_{_UNSPACED}]"
# Accents, Hebrew and Arabic vowel points, soft hyphens and variation selectors. Kana keep their voicing marks.
_IGNORED = "[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\ufe00-\ufe0f]"
_STROKED = {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}


def fold(text: str) -> str:
    """Without differences of case, accent or width."""
    if text.isascii():
        return text.lower()
    text = re.sub(_IGNORED, "", unicodedata.normalize("NFKD", text).casefold())
    for stroked, plain in _STROKED.items():
        text = text.replace(stroked, plain)
    return unicodedata.normalize("NFC", text)


def terms_of(text: str) -> list[str]:
    """Each word, and each character of an unspaced script together with the next: 天气好 gives 天气, 气好 and 好."""
    found = re.findall(rf"({_LETTER}{{1,{LONGEST_TERM}}}){_LETTER}*|(?=([{_UNSPACED}]{{1,2}})).", fold(text))
    return [word or pair for word, pair in found]


def is_unspaced(term: str) -> bool:
    return bool(re.match(f"[{_UNSPACED}]", term))
