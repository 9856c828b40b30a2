from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.connections.catalog import model_choices
from playground.evaluations.access import readable_evaluation
from playground.evaluations.setup.draft import MOST, Draft, draft_like, fresh_draft
from playground.evaluations.setup.estimate import ANSWER_TOKENS, SAMPLED_ROWS, estimate
from playground.evaluations.setup.form import SetupForm
from playground.evaluations.setup.offer import Offer
from playground.evaluations.setup.starting import start_once

_PAGE = "evaluations/setup/new.html"


@require_http_methods(["GET", "POST"])
def new(request: SignedInRequest) -> HttpResponse:
    offer = Offer(request.user)
    if request.method == "GET":
        return _draw(request, _PAGE, SetupForm(_asked_for(request, offer), offer))
    draft = Draft.posted(request.POST)
    draft.act("", offer)
    form = SetupForm(draft, offer)
    if form.is_valid() and (plan := form.plan()):
        try:
            return redirect(start_once(offer.user, plan, Draft.posted(request.POST)))
        except ValidationError as error:
            form.add_error(None, error.messages)
    draft["was_refused"] = "yes"
    return _draw(request, _PAGE, form, status=422)


@require_POST
def redraw(request: SignedInRequest) -> HttpResponse:
    offer, draft = Offer(request.user), Draft.posted(request.POST)
    draft.act(draft.pop("action", ""), offer)
    return _draw(request, f"{_PAGE}#fields", SetupForm(draft, offer))


def _asked_for(request: SignedInRequest, offer: Offer) -> Draft:
    if like := request.GET.get("like"):
        try:
            return draft_like(readable_evaluation(offer.user, UUID(like)), offer)
        except ValueError:
            raise Http404 from None
    return fresh_draft(offer, request.GET.get("version", ""), request.GET.get("dataset", ""))


def _draw(request: SignedInRequest, template: str, form: SetupForm, status: int = 200) -> HttpResponse:
    draft, connections = form.draft, form.offer.connections
    plan = form.plan()
    if not draft.get("was_refused"):
        form.overlook_gaps()
    chosen = {*draft.values_of("variant", "connection"), *draft.values_of("check", "connection")}
    context = {
        "form": form,
        "draft": draft,
        "most": MOST,
        "plan": plan,
        "estimate": plan and estimate(plan, connections),
        "assumed": {"rows": SAMPLED_ROWS, "answer": ANSWER_TOKENS},
        "models": {id: model_choices(connection) for id, connection in connections.items() if id in chosen},
    }
    return render(request, template, context, status=status)
