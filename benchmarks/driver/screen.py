"""When each chunk's text came on screen, worked out afterwards by replaying what the page received.

Markdown's punctuation turns into elements, but every letter and digit of a script is shown, in order. So a chunk is on
screen once the page holds all the script's letters and digits up to the chunk's last.
"""

import json
import re
from html import unescape
from itertools import accumulate

from benchmarks.driver.watching import Watched

_ANSWER = re.compile(r"data-answer>(.*?)</div>\s*(?:</div>\s*(?:<div |</section>)|\Z)", re.DOTALL)
_CLOSING_TAG = re.compile(r"</[^>]*>")
_OPENING_TAG = re.compile(r"<[^>]*>")
_NOT_LETTERS = re.compile(r"[\W_]+")


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


class _Screen:
    def __init__(self) -> None:
        self.letters = ""
        self._units = ""  # One character for each element and each character of text, as a patch counts them.

    def apply(self, text: str) -> None:
        push = json.loads(text)
        if "html" in push:
            self._start_over(push["html"])
        for op in push.get("ops", []):
            match op:
                case ["add", _, html]:
                    self._start_over(html)
                case ["text", _, text_ops]:
                    # The other kind of op colours finished code, and changes no letter.
                    for text_op in text_ops:
                        match text_op:
                            case [int(rewind), _, html]:
                                self._write(rewind, html)

    def _start_over(self, html: str) -> None:
        if answer := _ANSWER.search(html):
            self._write(len(self._units), answer[1])

    def _write(self, rewind: int, html: str) -> None:
        kept = len(self._units) - rewind
        added = unescape(_OPENING_TAG.sub("\0", _CLOSING_TAG.sub("", html)))
        self.letters = self.letters[: len(self.letters) - len(_letters(self._units[kept:]))] + _letters(added)
        self._units = self._units[:kept] + added


def shown_at(watched: Watched) -> dict[int, float]:
    """By chunk index. A chunk of nothing but punctuation has no moment of its own, and is left out."""
    text, size = watched.script.text, watched.script.size
    expected = _letters(text)
    counts = [len(_letters(text[start : start + size])) for start in range(0, len(text), size)]
    waiting = [(index, needed) for index, needed in enumerate(accumulate(counts)) if counts[index]][::-1]
    screen, times = _Screen(), {}
    for arrived_at, push in watched.pushes:
        screen.apply(push)
        while waiting and screen.letters.startswith(expected[: waiting[-1][1]]):
            times[waiting.pop()[0]] = arrived_at
    if screen.letters != expected:
        raise RuntimeError(f"Run {watched.run} ended as {watched.status}, and its page does not show the script.")
    return times
