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
        self._earlier_by_index: dict[int, Step] = {}
        self._suspect: Suspect | None = None
        self._suspect_index = 0
        self.last_event_id = ""

    def start_resume(self) -> None:
        if not self.last_event_id:
            self._earlier_by_index |= self._by_index
            self._by_index, self._suspect = {}, None
        self._repeats = self._repeats or Repeats()
        self._repeats.start_stream(bool(self.last_event_id))

    def start_step(self, index: int, start: JsonObject) -> Step:
        step = Step(start)
        if self._suspect and index != self._suspect_index:
            self.stop_step(self._suspect_index)
        self._suspect = None
        if earlier := self._by_index.get(index):
            self._earlier_by_index[index] = earlier
        self._by_index[index] = step
        if step.type in INPUT_STEPS:
            return step
        if self._repeats:
            self._suspect = self._repeats.suspect(step, self.current, self._earlier_by_index.get(index))
            self._suspect_index = index
            self._judge()
        else:
            self._append(step)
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
        for index in list(self._by_index):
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
        self._repeats = Repeats()
        self._repeats.start_stream(has_cursor=False)
        self._redraw()

    def _append(self, step: Step) -> None:
        self.steps.append(step)
        self._shown.advance(self.steps)

    def _judge(self) -> None:
        if not (self._suspect and self._repeats and (judged := self._suspect.judge())):
            return
        (verdict, position), step, self._suspect = judged, self._suspect.step, None
        if verdict == Verdict.NEW:
            self._repeats.note(verdict, position, has_same_index=False)
            self._append(step)
            return
        original = self.steps[self._first + position]
        self._repeats.note(verdict, position, original is self._earlier_by_index.get(self._suspect_index))
        if verdict == Verdict.REPEATED:
            self._by_index[self._suspect_index] = original
        else:
            self.steps[self._first + position] = step
            self._redraw()

    def _redraw(self) -> None:
        self.revision += self._shown.redraw(self.steps, self._is_concluded)


def _holds_more(whole: list[Step], ours: list[Step]) -> bool:
    theirs, mine = ((len(steps), sum(len(wording(step)) for step in steps)) for steps in (whole, ours))
    return theirs != mine and theirs[1] >= mine[1] and (theirs[0] >= mine[0] or theirs[1] > mine[1])
