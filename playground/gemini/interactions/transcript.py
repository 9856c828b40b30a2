"""The steps of a run, from streams, resumed streams and whole interactions, and the blocks that show them."""

from playground.gemini.interactions.blocks import BlockList
from playground.gemini.interactions.contents import INPUT_STEPS
from playground.gemini.interactions.repeats import Repeats, Suspect, Verdict, wording
from playground.gemini.interactions.steps import Step, step_type_for
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Block


class Transcript:
    def __init__(self, blocks: list[Block]) -> None:
        self.steps: list[Step] = []
        self.revision = 0
        self.last_event_id = ""
        self._shown = BlockList(blocks)
        self._is_concluded = False
        self.start_exchange(keeps_steps=True)

    @property
    def current(self) -> list[Step]:
        return self.steps[self._first :]

    def start_exchange(self, keeps_steps: bool) -> None:
        """Steps that showed nothing are those of an attempt that is being made again."""
        if not keeps_steps and len(self._shown.blocks) == self._earlier_blocks and not any(map(wording, self.current)):
            del self.steps[self._first :]
            self._redraw()
        self._shown.advance(self.steps, to_the_end=True)
        for step in self.steps:
            step.is_finished = True
        self._first: int = len(self.steps)
        self._earlier_blocks: int = len(self._shown.blocks)
        self._repeats: Repeats | None = None
        self._forget_stream()

    def _forget_stream(self) -> None:
        self._by_index: dict[int, Step] = {}
        """Where the stream's deltas go. A step that only repeats another is here, but not among `steps`."""
        self._kept_by_index: dict[int, Step] = {}
        self._suspect: Suspect | None = None
        self.last_event_id = ""

    def start_resume(self) -> None:
        if not self.last_event_id:
            self._by_index, self._suspect = {}, None
        for step in self.current:
            step.broke_off |= not step.is_finished
        self._repeats = self._repeats or Repeats()
        self._repeats.start_stream(bool(self.last_event_id))

    def start_step(self, index: int, start: JsonObject) -> Step:
        self._judge(is_over=True)
        step = self._by_index[index] = Step(start)
        if step.type in INPUT_STEPS:
            return step
        if self._repeats:
            self._suspect = self._repeats.suspect(index, step, self.current, self._kept_by_index.get(index))
            self._judge()
        else:
            self._append(index, step)
        return step

    def add_delta(self, index: int, delta: JsonObject) -> None:
        step = self._by_index.get(index)
        if step and step.type in INPUT_STEPS:
            return
        wanted = step_type_for(delta, step.type if step else None)
        if step is None or step.type != wanted:
            step = self.start_step(index, {"type": wanted})
        before = len(step.output), step.edits
        step.add(delta)
        if self._suspect and step is self._suspect.step:
            self._judge()
        elif self._shown.has_passed(step) and before != (len(step.output), step.edits):
            self._redraw()
        elif step.has_content:
            self._shown.advance(self.steps)

    def stop_step(self, index: int) -> None:
        if step := self._by_index.get(index):
            step.is_finished = True
            self._judge()
            self._shown.advance(self.steps)

    def end_stream(self) -> None:
        """The upstream has said that the exchange is over, so what it left open is whole."""
        self._judge(is_over=True)
        for index in self._by_index:
            self.stop_step(index)

    def conclude(self) -> None:
        self._is_concluded = True
        self._shown.advance(self.steps, to_the_end=True)

    def take_whole(self, steps: list[JsonObject], is_pending: bool, is_trusted: bool) -> None:
        """Steps that are not trusted may lag behind the stream, so they count only if they hold more."""
        whole = [Step(step, is_finished=True) for step in steps]
        if not whole or not (is_trusted or _holds_more(whole, self.current)):
            return
        whole[-1].is_finished = not is_pending
        self.steps[self._first :] = whole
        self._forget_stream()
        self.start_resume()
        self._redraw()

    def _append(self, index: int, step: Step) -> None:
        self._kept_by_index[index] = step
        self.steps.append(step)
        self._shown.advance(self.steps)

    def _judge(self, is_over: bool = False) -> None:
        suspect = self._suspect
        if not (suspect and self._repeats and (judged := suspect.judge(is_over or suspect.step.is_finished))):
            return
        (verdict, position), self._suspect = judged, None
        if verdict == Verdict.NEW:
            self._repeats.note(verdict, position, has_same_index=False)
            self._append(suspect.index, suspect.step)
            return
        at = self._first + position
        self._repeats.note(verdict, position, self.steps[at] is self._kept_by_index.get(suspect.index))
        if verdict == Verdict.REPLACES:
            self.steps[at] = suspect.step
            self._redraw()
        self._kept_by_index[suspect.index] = self.steps[at]

    def _redraw(self) -> None:
        self.revision += self._shown.redraw(self.steps, self._is_concluded)


def _holds_more(whole: list[Step], ours: list[Step]) -> bool:
    theirs, mine = ((len(steps), sum(len(wording(step)) for step in steps)) for steps in (whole, ours))
    return theirs != mine and theirs[1] >= mine[1] and (theirs[0] >= mine[0] or theirs[1] > mine[1])
