"""A cell as a private conversation. No call is made."""

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.forking import with_usable_connection
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.conversations.signals import turns_added
from playground.core import limits
from playground.evaluations.models import Cell
from playground.gemini.settings import Settings
from playground.runs.copies import copied_settings
from playground.runs.forks import ThreadCopy
from playground.runs.models import Run, Turn
from playground.workbench.forms.filling import draft_of


def conversation_from(user: User, cell: Cell, run: Run) -> Conversation:
    turns = ThreadCopy(cell.evaluation.thread_id, user, _branch(run.pk))
    draft = draft_of(Settings(**copied_settings(run.settings))) | {"connection": str(run.connection_id)}
    title = _("Row %(row)d, %(variant)s") % {"row": cell.case.position + 1, "variant": cell.variant.label}
    title = Truncator(f"{title} · {cell.evaluation.name}").chars(limits.TITLE_CHARACTERS)[: limits.TITLE_CHARACTERS]
    with transaction.atomic():
        conversation = Conversation.objects.create(owner=user, thread=turns.save(), title=title)
        start_lane(conversation, turns.copy_of(run.pk), with_usable_connection(user, draft))
        turns_added.send(Conversation, thread_id=conversation.thread_id)
    return conversation


def _branch(tip_id: int) -> list[int]:
    """Walked upwards, since the thread has every cell's reply and is too large to read as a tree."""
    branch = [tip_id]
    while parent := Turn.objects.values_list("parent", flat=True).get(pk=branch[-1]):
        branch.append(parent)
    return branch
