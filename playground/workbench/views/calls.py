"""What a page needs while a reply waits for the results of its calls."""

from django.http import HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_run
from playground.conversations.lanes import move_to, place_of
from playground.conversations.mocks import Mocks
from playground.conversations.models import Conversation
from playground.runs.branches import Tree
from playground.runs.models import Turn
from playground.runs.scene import render_text_safely
from playground.workbench.forms.results import ResultsForm
from playground.workbench.transcript import page_ending_at
from playground.workbench.views.moving import show_branch


@require_GET
@never_cache
def results_form(request: SignedInRequest, id: int) -> HttpResponse:
    """The form; or 202 while mocks are about to answer; or, once they have, the turns that the page lacks."""
    run = editable_run(request.user, id)
    mocks = Mocks(run)
    # Read before the place, so that an answer in between is seen by one or the other.
    standing = mocks.standing()
    conversation = Conversation.objects.get(thread=run.turn.thread_id)
    tip = place_of(request.user, conversation, request.GET.get("lane", "")).tip_id
    if Turn.objects.filter(parent=run.pk, is_mocked=True, pk__in=Tree(run.turn.thread_id).branch(tip)).exists():
        page = page_ending_at(request.user, run.turn.thread_id, tip, since=run.pk)
        return show_branch(request, conversation, tip, page)
    if standing == "due" and "now" not in request.GET:
        return HttpResponse(status=202)
    context = {"run": run, "form": ResultsForm(None, request.user, mocks), "standing": standing, "cap": mocks.cap}
    return HttpResponse(render_text_safely("workbench/_results.html#form", context))


@require_POST
def reopen(request: SignedInRequest, id: int) -> HttpResponse:
    """Go back to a reply's calls, after the upstream has refused their results."""
    run = editable_run(request.user, id)
    conversation = Conversation.objects.get(thread=run.turn.thread_id)
    move_to(request.user, conversation, run.pk, request.POST.get("lane", ""))
    return show_branch(request, conversation, run.pk, page_ending_at(request.user, run.turn.thread_id, run.pk))
