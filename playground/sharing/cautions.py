"""What an owner should know before making a link."""

from dataclasses import dataclass

from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.sharing.branch import branch_of, is_grounded, shown_files
from playground.sharing.copies import Treatment, treatment_of
from playground.sharing.models import Link


@dataclass(frozen=True)
class Cautions:
    is_grounded: bool
    withheld: list[Attachment]
    unchanged: list[Attachment]


def cautions_about(conversation: Conversation, tip_id: int) -> Cautions:
    widest = Link(conversation=conversation, tip_id=tip_id, shows_thinking=True)
    branch = branch_of(widest)
    files = shown_files(widest, branch).values()
    return Cautions(
        is_grounded(branch),
        [file for file in files if treatment_of(file) == Treatment.WITHHELD],
        [file for file in files if treatment_of(file) == Treatment.UNCHANGED],
    )
