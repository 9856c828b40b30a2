"""Text of an exact length that does not repeat, for tests and benchmarks."""

import json
from collections.abc import Callable
from itertools import count
from random import Random
from typing import NamedTuple

LABEL = "Simulated reply."
VOCABULARY = """
    amber anchor apple autumn basket beacon birch bridge brook candle canyon cedar circle cloud clover comet copper
    coral cotton crane crystal dawn delta desert drift ember engine falcon feather field forest fountain garden
    glacier granite harbour hazel heron hollow island ivory jasmine juniper kettle lagoon lantern ledger lemon linen
    maple marble meadow mirror moss north ocean olive orbit orchard paper pebble pepper pine planet prairie quartz
    quiet raven ribbon ridge river saffron sail shadow signal silver slate spring stone summit thistle thunder
    timber tower trail tulip valley velvet violet walnut willow window winter yarrow zenith
"""
WORDS = VOCABULARY.split()


def _words(random: Random, number: int) -> str:
    return " ".join(random.choices(WORDS, k=number))


def _sentence(random: Random, number: int) -> str:
    return f"{_words(random, 4).capitalize()} {number} {_words(random, random.randint(3, 9))}. "


def _item(random: Random, number: int) -> str:
    return f"- **{_words(random, 1).capitalize()} {number}**: {_words(random, random.randint(3, 8))}\n"


def _row(random: Random, number: int) -> str:
    return f"| {number} | {_words(random, 2)} | {_words(random, 4)} |\n"


def _function(random: Random, number: int) -> str:
    name, argument = random.sample(WORDS, 2)
    return f'def {name}_{number}({argument}):\n    return {argument} * {number} + len("{_words(random, 3)}")\n\n'


def _record(random: Random, number: int) -> str:
    record = {"id": number, "name": _words(random, 2), "score": random.randrange(100), "note": _words(random, 4)}
    return f"    {json.dumps(record)},\n"


TABLE_HEAD = "| Number | Name | Notes |\n|---|---|---|\n"


def _block(random: Random, number: int) -> str:
    def several(unit: Callable[[Random, int], str], amount: int) -> str:
        return "".join(unit(random, number * 10 + index) for index in range(amount)).rstrip()

    match number % 6:
        case 1:
            return f"## {number // 6 + 1}. {_words(random, 3).capitalize()}\n\n"
        case 3:
            return several(_item, 4) + "\n\n"
        case 5:
            return TABLE_HEAD + several(_row, 4) + "\n\n"
        case 0:
            return f"```python\n{several(_function, 2)}\n```\n\n"
        case _:
            return several(_sentence, 4) + "\n\n"


class Shape(NamedTuple):
    """An opening, as many units as fit, and an ending whose `@` takes up the characters left over."""

    opening: str
    unit: Callable[[Random, int], str]
    ending: str


SHAPES = {
    "markdown": Shape(f"{LABEL}\n\n", _block, "End @."),
    "code": Shape(f"{LABEL}\n\n```python\n", _function, "# End @.\n```"),
    "json": Shape(f'{{\n  "note": "{LABEL}",\n  "items": [\n', _record, '    {"id": 0, "note": "End @."}\n  ]\n}'),
    "table": Shape(f"{LABEL}\n\n{TABLE_HEAD}", _row, "| 0 | End | @. |"),
    "list": Shape(f"{LABEL}\n\n", _item, "- End @."),
    "paragraph": Shape(f"{LABEL} ", _sentence, "End @."),
}


def scripted_text(seed: int, chunks: int = 400, size: int = 20, shape: str = "markdown") -> str:
    """The answer to `[sandbox: seed=… chunks=… size=… shape=…]`. Chunk n is `text[n * size : (n + 1) * size]`."""
    length = chunks * size
    random = Random(seed)
    opening, unit, ending = SHAPES[shape]
    room = length - len(opening) - len(ending) + 1
    if room < 0:
        # Too short for the shape's frame. A bare string or digit is still JSON.
        text = f"{LABEL} {_words(random, length)}"
        return text[:length] if shape != "json" else json.dumps(text[: length - 2]) if length > 1 else "0"
    parts = [opening]
    for number in count(1):
        text = unit(random, number)
        if len(text) > room:
            break
        parts.append(text)
        room -= len(text)
    return "".join(parts) + ending.replace("@", _words(random, room // 4 + 1)[:room])
