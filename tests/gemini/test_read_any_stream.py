"""Seeded streams, cut at seeded places."""

from itertools import pairwise
from random import Random

from playground.gemini.sse import EventReader

TEXT = [*'a{}:"', "data: ", "id:", " x", "\u2028", "\x85", "\x0c", "東京", "😀"]
ASIDES = [": ping", "event: step", "id: 7", "retry: 5"]
NOISE = [b"data:", b"data: ", b"da", b"id:", b":", b"\n", b"\n", b"\r", b"\r\n", b" ", b"{", b"x", b"\xff", b"\xe6\x9d"]
NOISE += [b"\xb1", b"\xef\xbb\xbf", b"\0"]


def read(pieces):
    reader = EventReader()
    return [event for piece in pieces for event in reader.feed(piece)] + reader.close()


def cut(body, chance):
    places = sorted(chance.choices(range(len(body) + 1), k=chance.choice([1, 5, len(body)])))
    return [body[start:end] for start, end in pairwise([0, *places, len(body)])]


def test_any_events_come_back_as_they_were_sent():
    for seed in range(500):
        chance, events, lines = Random(seed), [], []
        for _ in range(chance.randrange(6)):
            data = [f"<{''.join(chance.choices(TEXT, k=chance.randrange(9)))}>" for _ in range(chance.randint(1, 3))]
            events.append("\n".join(data))
            for line in data:
                lines += [*chance.sample(ASIDES, chance.randrange(2)), chance.choice(["data:", "data: "]) + line]
            lines += [""] * chance.randint(1, 2)
        end = chance.choice(["\n", "\r", "\r\n"])
        body = chance.choice(["", "\ufeff"]) + "".join(line + end for line in lines)
        assert read(cut(body.encode(), chance)) == events, seed


def test_any_bytes_read_the_same_however_they_are_cut():
    for seed in range(1500):
        chance = Random(seed)
        body = b"".join(chance.choices(NOISE, k=chance.randrange(40)))
        assert read(cut(body, chance)) == read([body]), seed
