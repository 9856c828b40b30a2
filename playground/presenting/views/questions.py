"""A question asked in front of the audience."""

from dataclasses import asdict
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_conversation
from playground.conversations.sending import Order, run_again, send_prompt
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.presenting.forms import QuestionForm
from playground.presenting.outlines import outline_of
from playground.presenting.views.stage import branch_to
from playground.runs.jobs import Prompt
from playground.runs.models import Run, Turn


@require_POST
def ask(request: SignedInRequest, id: UUID, tip: int) -> HttpResponse:
    conversation = editable_conversation(request.user, id)
    last = get_object_or_404(Run.objects.select_related("turn"), turn__thread=conversation.thread_id, pk=tip)
    form = QuestionForm(request.user, request.POST)
    if not form.is_valid():
        return JsonResponse({"errors": [str(error) for errors in form.errors.values() for error in errors]}, status=422)
    order = Order(request.user, form.cleaned_data["connection"], Settings(**last.settings), draft=None)
    prompt = Prompt(form.cleaned_data["question"])
    try:
        sent = run_again(order, last) if _failed_on(last, prompt) else send_prompt(order, id, last.turn, prompt)
    except ValidationError as error:
        return JsonResponse({"errors": error.messages}, status=422)
    return JsonResponse({"outline": [asdict(step) for step in outline_of(branch_to(conversation, sent.run.pk))]})


def _failed_on(run: Run, prompt: Prompt) -> bool:
    """Asking the same again then takes the failure's place, on the screen and in the history."""
    has_failed = run.status in (Status.FAILED, Status.INTERRUPTED)
    return has_failed and Turn.objects.get(children=run.pk).content == prompt.content()
