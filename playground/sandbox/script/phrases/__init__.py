"""The sandbox's stock wording, in the language of the prompt."""

import re

from playground.sandbox.script.phrases.book import Phrases
from playground.sandbox.script.phrases.chinese import CHINESE
from playground.sandbox.script.phrases.english import ENGLISH

__all__ = ["URL", "Phrases", "phrases_for"]

URL = re.compile(r"https?://[\w.~:/?#@!$&*+,;=%-]+", re.ASCII)


def phrases_for(prompt: str) -> Phrases:
    """Chinese when there are more Chinese characters than English words outside URLs."""
    characters = len(re.findall(r"[\u4e00-\u9fff]", prompt))
    return CHINESE if characters > len(re.findall(r"[A-Za-z]+", URL.sub("", prompt))) else ENGLISH
