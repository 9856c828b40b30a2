"""Made-up English and Chinese, with a few very common words and many rare ones."""

import random
from itertools import accumulate, product

COMMON_WORD, RARE_WORD, CHINESE_PHRASE = "the", "quokka", "北京的天气"

_SYLLABLES = [start + vowel for start in ("b", "c", "d", "l", "m", "n", "p", "r", "s", "th") for vowel in "aeo"]
_WORDS = [COMMON_WORD, "of", *map("".join, product(_SYLLABLES, repeat=3))]
LONG_COMMON_WORD = _WORDS[2]
_CHARACTERS = ["的", *map(chr, range(0x4E00, 0x4E00 + 3000))]
# Zipf's law.
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def varied_text(chance: random.Random, words: int) -> str:
    if chance.random() < 0.2:
        characters = chance.choices(_CHARACTERS, cum_weights=_WEIGHTS[: len(_CHARACTERS)], k=words)
        return "".join(characters) + CHINESE_PHRASE * (chance.random() < 0.1)
    return " ".join(chance.choices(_WORDS, cum_weights=_WEIGHTS, k=words) + [RARE_WORD] * (chance.random() < 0.001))
