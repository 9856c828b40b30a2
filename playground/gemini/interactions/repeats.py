"""A resumed stream may go on where it broke off, or tell everything again, under the old indexes or under new ones."""

from dataclasses import dataclass
from enum import Enum, auto

from playground.gemini.interactions.steps import Step
from playground.gemini.json_types import as_text

# A file that comes again is stored again under a new id, so only its place among the words can be compared.
_FILE = "\N{OBJECT REPLACEMENT CHARACTER}"


def wording(step: Step, start: int = 0) -> str:
    return "".join(piece if isinstance(piece, str) else _FILE for piece in step.output[start:])


class Verdict(Enum):
    NEW = auto()
    REPEATED = auto()
    REPLACES = auto()
    """It is a fuller telling of a step that broke off."""


@dataclass(eq=False)
class _Original:
    position: int
    step: Step
    wording: str
    is_expected: bool
    """It has the same index, or a replay has got to it. That settles the matter for a step without words."""

    @property
    def may_grow(self) -> bool:
        return not self.step.is_finished or (bool(self.wording) and (self.step.broke_off or self.is_expected))


class Suspect:
    """A step of a resumed stream, kept out of sight until it is clear whether it repeats an earlier one."""

    def __init__(self, index: int, step: Step, originals: list[_Original], retells: _Original | None) -> None:
        self.index, self.step = index, step
        self._originals, self._retells = originals, retells
        self._output_count = self._length = 0

    def judge(self, is_over: bool) -> tuple[Verdict, int] | None:
        """What the step is, and the position of its original. None while it could still be either."""
        piece = wording(self.step, self._output_count)
        start, self._length, self._output_count = self._length, self._length + len(piece), len(self.step.output)
        self._originals = [each for each in self._originals if piece.startswith(each.wording[start : self._length])]
        if not is_over and any(len(each.wording) >= self._length for each in self._originals):
            return None
        same = [each for each in self._originals if self._is_same(each)]
        for each in same:
            if len(each.wording) == self._length:
                return Verdict.REPEATED if each.step.is_finished else Verdict.REPLACES, each.position
        for each in same:
            if len(each.wording) < self._length and each.may_grow:
                return Verdict.REPLACES, each.position
            # The replay itself broke off.
            if len(each.wording) > self._length and not self.step.is_finished:
                return Verdict.REPEATED, each.position
        return (Verdict.REPLACES, self._retells.position) if self._retells else (Verdict.NEW, 0)

    def _is_same(self, original: _Original) -> bool:
        for name in ("id", "call_id"):
            if (mine := as_text(self.step.fields.get(name))) and (theirs := original.step.fields.get(name)):
                return bool(mine == theirs)
        signature = self.step.fields.get("signature")
        is_signed_alike = bool(signature) and signature == original.step.fields.get("signature")
        return original.is_expected or is_signed_alike or bool(original.wording.strip(_FILE))


class Repeats:
    """Follows a resumed stream's way through the steps that are already known."""

    def __init__(self) -> None:
        self._next: int | None = None
        """The position that a replay has reached, if one is under way."""
        self._has_cursor = self._keeps_indexes = False

    def start_stream(self, has_cursor: bool) -> None:
        self._has_cursor, self._keeps_indexes = has_cursor, False
        if not has_cursor:
            self._next = 0

    def suspect(self, index: int, step: Step, known: list[Step], same_index: Step | None) -> Suspect:
        ahead = range(len(known) if self._next is None else self._next, len(known))
        # A replay can begin at any moment: from the start, or with the step that broke off.
        first = next((earlier for earlier in known if earlier.type == step.type), None)
        likely = {same_index} if self._keeps_indexes else {same_index, first, *(s for s in known if s.broke_off)}
        originals = [
            _Original(position, earlier, wording(earlier), position in ahead or earlier is same_index)
            for position, earlier in enumerate(known)
            if earlier.type == step.type and (position in ahead or earlier in likely)
        ]
        originals.sort(key=lambda each: not each.is_expected)
        broken_off = (each for each in originals if each.step is same_index and not each.step.is_finished)
        return Suspect(index, step, originals, None if self._has_cursor else next(broken_off, None))

    def note(self, verdict: Verdict, position: int, has_same_index: bool) -> None:
        self._next = None if verdict == Verdict.NEW else position + 1
        if verdict != Verdict.NEW and position == 0 and has_same_index and not self._has_cursor:
            self._keeps_indexes = True
