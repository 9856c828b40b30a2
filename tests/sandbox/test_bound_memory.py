import pytest

from playground.sandbox.errors import Refusal
from playground.sandbox.memory import MAX_REQUESTS, MAX_STAMPS, Attempts, Stamps


def test_the_oldest_stamps_make_room():
    stamps = Stamps()
    for seed in (1, 2, 2, 3):
        stamps.open(seed, MAX_STAMPS // 2).append(seed)

    assert (stamps.read(2), stamps.read(3)) == ([2], [3])
    with pytest.raises(Refusal, match="No stamps"):
        stamps.read(1)


def test_the_oldest_attempts_are_forgotten():
    attempts = Attempts()
    for number in range(MAX_REQUESTS + 1):
        attempts.count(b"%d" % number)

    assert (attempts.count(b"1"), attempts.count(b"0")) == (2, 1)
