"""What one audience has been sent of a running reply, and the ops that bring it up to date.

    ["text", id, ops]   apply text ops to the element with this id
    ["add", id, html]   append a block to the element with this id
    ["morph", html]     make the element of the same id like this one, leaving alone what is marked data-keep

static/js/reply-patches.js applies them.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils import translation

from playground.gemini.reply import Block, Candidate, Reply, Text
from playground.rendering import GrowingJson, GrowingMarkdown, GrowingText
from playground.rendering.patches import TextOp
from playground.runs.audiences import Audience
from playground.runs.presentation import render_block, render_frame, render_whole
from playground.runs.scene import Scene, Spot

Op = list[Any]


@dataclass(eq=False)
class _ShownText:
    spot: Spot
    block: Text
    growing: GrowingText
    piece_count: int = 0
    backlog: str = ""

    def catch_up(self, characters: int) -> list[TextOp]:
        pieces = self.block.pieces[self.piece_count :]
        self.piece_count += len(pieces)
        text = self.backlog + "".join(pieces)
        if not text:
            return []
        self.growing.append(text[:characters])
        self.backlog = text[characters:]
        return self.growing.flush()


@dataclass
class _ShownCandidate:
    block_count: int = 0
    texts: dict[int, _ShownText] = field(default_factory=dict)
    open_text: _ShownText | None = None
    behind: list[_ShownText] = field(default_factory=list)
    """Texts with a backlog."""


class LiveView:
    def __init__(
        self, audience: Audience, is_busy: Callable[[], bool], characters_per_patch: int = sys.maxsize
    ) -> None:
        self._is_busy, self._characters_per_patch = is_busy, characters_per_patch
        self.number = 0
        self._audience, self._language = audience, audience.language
        self._candidates: dict[int, _ShownCandidate] = {}
        self._frame_state: object = None
        self._reply: Reply | None = None
        self._revision = 0

    @property
    def is_behind(self) -> bool:
        """Whether some text was too long for the last patch."""
        return any(shown.behind for shown in self._candidates.values())

    def advance(self, scene: Scene) -> list[Op]:
        scene = self._for_audience(scene)
        if self._is_outdated(scene):
            self.number += 1
            return [["morph", self.snapshot(scene)]]
        ops = self._frame_ops(scene) + self._block_ops(scene)
        self.number += bool(ops)
        return ops

    def finish(self, scene: Scene) -> list[Op]:
        """The last patch, after which the page is the same as a fresh load."""
        scene = self._for_audience(scene)
        self.number += 1
        self._characters_per_patch = sys.maxsize
        # Citation markers and the checks on calls change blocks that have been sent.
        if self._is_outdated(scene) or any(each.calls or each.grounding.citations for each in scene.candidates):
            with translation.override(self._language):
                return [["morph", render_whole(scene)]]
        ops = self._block_ops(scene)
        with translation.override(self._language):
            for shown in self._candidates.values():
                for text in shown.texts.values():
                    if text_ops := text.growing.finish():
                        ops.append(["text", text.spot.text_id, text_ops])
                    if text.block.is_thought:
                        ops.append(["morph", render_block(scene, text.spot, text.block, None)])
        return ops + self._frame_ops(scene)

    def snapshot(self, scene: Scene) -> str:
        """The whole reply. Call `advance` first, unless this is the view's first use."""
        scene = self._for_audience(scene)
        if self._is_outdated(scene):
            self._candidates, self._reply, self._revision = {}, scene.reply, scene.reply.revision
        self._frame_state = _frame_state(scene)
        self._block_ops(scene)

        def text_html(spot: Spot, block: Text) -> str:
            return self._candidates[spot.candidate.index].texts[spot.position].growing.html()

        with translation.override(self._language):
            return render_frame(scene, text_html)

    def _for_audience(self, scene: Scene) -> Scene:
        return scene if scene.audience == self._audience else replace(scene, audience=self._audience)

    def _is_outdated(self, scene: Scene) -> bool:
        """Whether what was sent is no longer the start of the reply."""
        return scene.reply is not self._reply or scene.reply.revision != self._revision

    def _frame_ops(self, scene: Scene) -> list[Op]:
        state = _frame_state(scene)
        if state == self._frame_state:
            return []
        self._frame_state = state
        with translation.override(self._language):
            return [["morph", render_frame(scene, None)]]

    def _block_ops(self, scene: Scene) -> list[Op]:
        ops: list[Op] = []
        for candidate in scene.reply.candidates.values():
            shown = self._candidates.setdefault(candidate.index, _ShownCandidate())
            # Only a candidate's last block can have grown.
            texts, shown.behind = dict.fromkeys([*shown.behind, shown.open_text]), []
            for text in filter(None, texts):
                if text_ops := self._catch_up(shown, text):
                    ops.append(["text", text.spot.text_id, text_ops])
            for block in candidate.blocks[shown.block_count :]:
                with translation.override(self._language):
                    ops += self._new_block_ops(scene, candidate, shown, block)
        return ops

    def _catch_up(self, shown: _ShownCandidate, text: _ShownText) -> list[TextOp]:
        ops = text.catch_up(self._characters_per_patch)
        if text.backlog:
            shown.behind.append(text)
        return ops

    def _new_block_ops(self, scene: Scene, candidate: Candidate, shown: _ShownCandidate, block: Block) -> list[Op]:
        ops: list[Op] = []
        if (earlier := shown.open_text) and earlier.block.is_thought:
            ops.append(["morph", render_block(scene, earlier.spot, earlier.block, None)])
        spot = Spot(scene.run.pk, candidate, shown.block_count)
        shown.block_count += 1
        shown.open_text, text_html = None, ""
        if not self._audience.sees(block):
            return ops
        if isinstance(block, Text):
            growing = GrowingJson() if scene.is_json(block) else GrowingMarkdown(highlights_early=not self._is_busy())
            text = _ShownText(spot, block, growing)
            shown.open_text = shown.texts[spot.position] = text
            self._catch_up(shown, text)
            text_html = text.growing.html()
        return [*ops, ["add", spot.list_id, render_block(scene, spot, block, text_html)]]


def _frame_state(scene: Scene) -> object:
    """Everything that the frame of a running reply depends on."""
    return scene.is_running, scene.activity, [candidate.index for candidate in scene.candidates]
