"""How much the answers to one prompt vary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from statistics import fmean, median_low
from typing import NamedTuple

from playground.compare.answers import Answer
from playground.compare.word_diff import similarity, words_of
from playground.core import limits

Figure = int | Decimal


class Spread(NamedTuple):
    least: Figure
    median: Figure
    most: Figure


@dataclass(frozen=True)
class Agreement:
    path: str
    values: list[tuple[str | None, int]]
    """With how many answers have it, the commonest first. None stands for an answer without the field."""

    @property
    def count(self) -> int:
        return self.values[0][1]


@dataclass(frozen=True)
class Variation:
    count: int
    distinct: list[tuple[Answer, int]]
    similarity: float | None
    """The mean over all pairs."""
    json_count: int
    fields: list[Agreement]
    length: Spread | None
    time: Spread | None
    cost: Spread | None


def variation_of(answers: Sequence[Answer]) -> Variation:
    alike: dict[object, list[Answer]] = {}
    for answer in answers:
        alike.setdefault(frozenset(answer.fields.items()) if answer.fields else answer.text.strip(), []).append(answer)
    words = [words_of(answer.text, limits.SIMILARITY_WORDS) for answer in answers]
    scores = [similarity(*pair) for pair in combinations(words, 2)]
    documents = [answer.fields for answer in answers if answer.fields]
    paths = dict.fromkeys(path for fields in documents for path in fields)
    fields = [Agreement(path, Counter(each.get(path) for each in documents).most_common()) for path in paths]
    return Variation(
        count=len(answers),
        distinct=sorted(((same[0], len(same)) for same in alike.values()), key=lambda pair: -pair[1]),
        similarity=fmean(scores) if scores else None,
        json_count=len(documents),
        fields=sorted(fields, key=lambda field: field.count),
        length=_spread(len(answer.text) for answer in answers),
        time=_spread(answer.run.total_ms for answer in answers),
        cost=_spread(answer.run.cost for answer in answers),
    )


def _spread(figures: Iterable[Figure | None]) -> Spread | None:
    known = [figure for figure in figures if figure is not None]
    return Spread(min(known), median_low(known), max(known)) if known else None
