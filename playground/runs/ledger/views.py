from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from playground.accounts.requests import SignedInRequest
from playground.runs.ledger.forms import BudgetForm
from playground.teams.access import team_of
from playground.teams.models import Role


@require_http_methods(["GET", "POST"])
def edit_budget(request: SignedInRequest, id: UUID) -> HttpResponse:
    team = team_of(request.user, id, [Role.OWNER])
    form = BudgetForm(request.POST or None, team)
    if form.is_valid():
        form.save(request.user)
        messages.success(request, _("Saved the budget."))
        return redirect(team)
    return render(request, "runs/budget.html", {"team": team, "form": form})
