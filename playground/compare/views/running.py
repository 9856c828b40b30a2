"""Run, in a comparison."""

from collections.abc import Sequence
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url

from playground.accounts.requests import SignedInRequest
from playground.compare.headers import Header, headers_of
from playground.compare.lanes import lanes_of
from playground.compare.sending import lanes_moved, send_first_round, send_round, was_sent
from playground.conversations.access import editable_conversation, own_conversations
from playground.conversations.lanes import place_of
from playground.conversations.mocks import calls_of
from playground.conversations.models import Conversation, FirstDraft
from playground.conversations.sending import Order
from playground.gemini.reply import Status
from playground.runs.models import Run
from playground.workbench.command import SENT, Command, answer_with_messages, position, refuse, refuse_conflict
from playground.workbench.drafts import change_first_draft, whole_draft
from playground.workbench.forms.prompt import PromptForm
from playground.workbench.transcript import Page
from playground.workbench.views.moving import show_branch


@require_POST
def run(request: SignedInRequest) -> HttpResponse:
    """The form holds the chosen lane's settings and tip. The other lanes run with their drafts."""
    user, (conversation_id, tip) = request.user, position(request)
    conversation = _conversation(request, conversation_id, tip)
    prompt_form, letter = PromptForm(request.POST, user), request.POST.get("lane", "")
    prompt = prompt_form.to_prompt() if prompt_form.is_valid() else None

    def has_the_prompt(found: Conversation) -> bool:
        return prompt is not None and was_sent(user, tip, place_of(user, found, letter).tip_id, prompt)

    if conversation and has_the_prompt(conversation):
        return _show(request, conversation, is_new=tip is None)
    command = Command(request, conversation)
    if not conversation:
        change_first_draft(user, whole_draft(request.POST), letter)
    headers = headers_of(user, lanes_of(user, conversation).all())
    if not letter or (letter, tip) not in [(header.lane.letter, header.lane.tip_id) for header in headers]:
        # The other half of a double click may have moved them just now.
        moved = _conversation(request, conversation_id, tip)
        if moved and has_the_prompt(moved):
            if not conversation:
                FirstDraft.objects.filter(owner=user).delete()
            return _show(request, moved, is_new=tip is None)
        return refuse(request, command.form, lanes_moved().messages)
    if command.has_conflict:
        return refuse_conflict(request, command.form)
    errors = [str(error) for errors in prompt_form.errors.values() for error in errors] + _errors(headers)
    if errors or not prompt or command.form.errors:
        return refuse(request, command.form, errors)
    tips = {header.lane.letter: header.lane.tip_id for header in headers if header.lane.tip_id}
    waiting = Run.objects.filter(pk__in=tips.values(), status=Status.NEEDS_ACTION).select_related("turn")
    if (calls := sum(len(calls_of(each)) for each in waiting)) and not request.POST.get("drop_calls"):
        return answer_with_messages(request, "workbench/_results.html#unanswered", command.form, calls=calls)
    orders = [_order(command, header, is_first=not conversation) for header in headers]
    try:
        if conversation:
            send_round(orders, conversation, tips, prompt)
        else:
            conversation = send_first_round(orders, conversation_id, prompt, letter)
    except ValidationError as error:
        return refuse(request, command.form, error.messages)
    return _show(request, conversation, is_new=tip is None)


def _conversation(request: SignedInRequest, id: UUID, tip: int | None) -> Conversation | None:
    return (
        own_conversations(request.user).filter(pk=id).first()
        if tip is None
        else editable_conversation(request.user, id)
    )


def _errors(headers: Sequence[Header]) -> list[str]:
    message = _("Nothing was sent. Correct the settings of lane %(letter)s first.")
    return [message % {"letter": header.lane.letter} for header in headers if header.errors]


def _order(command: Command, header: Header, *, is_first: bool) -> Order:
    lane = header.lane
    form = command.form if lane.letter == command.lane else header.form
    assert form.chosen_connection
    return Order(command.user, form.chosen_connection, form.settings(), lane.draft if is_first else SENT, lane.letter)


def _show(request: SignedInRequest, conversation: Conversation, *, is_new: bool) -> HttpResponse:
    """The page fetches the lanes itself."""
    place = place_of(request.user, conversation)
    response = show_branch(
        request, conversation, place.tip_id, Page([], is_addition=True), is_new=is_new, lane=place.lane.letter
    )
    return replace_url(response, conversation.get_absolute_url())
