"""What each language supplies. A tuple holds wordings to choose from."""

from dataclasses import dataclass

Wordings = tuple[str, ...]

CODE = """```python
import random
import time


def with_retries(call, attempts=5, base=@base, cap=@cap):
    for attempt in range(attempts - 1):
        try:
            return call()
        except TimeoutError:
            time.sleep(random.uniform(0, min(cap, base * 2**attempt)))
    return call()
```"""
FORMULA = r"$$t_n = \min\left(c,\; b \cdot 2^{n}\right) \qquad \sum_{n=0}^{k-1} b \cdot 2^{n} = b\,(2^{k} - 1)$$"
TABLE_ROWS = """|---|---:|---:|
| 1 | @wait0 | @sum0 |
| 2 | @wait1 | @sum1 |
| 3 | @wait2 | @sum2 |
| 4 | @wait3 | @sum3 |"""


@dataclass(frozen=True)
class Phrases:
    label: str
    openings: Wordings
    facts: str
    instructed: str
    tips: Wordings
    closings: Wordings
    attachments: str
    size: str
    pixels: str
    linked: str
    uploaded: str
    # By the attachment's field.
    options: dict[str, str]
    result: str
    failure: str
    result_files: str
    captions: dict[str, str]
    second_query: str
    pages: tuple[str, str, str]
    photo: str
    excerpt: str
    # Each place's name, and what a visitor said.
    places: tuple[tuple[str, str], ...]
    review: str
    findings: dict[str, str]
    sentence_gap: str
    nothing_ran: str
    titles: Wordings
    values: Wordings
    # One entry per stage of thinking, in order.
    thoughts: tuple[Wordings, ...]
    sections: dict[str, Wordings]
