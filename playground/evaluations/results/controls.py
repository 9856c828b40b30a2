"""The buttons that act on a whole evaluation."""

from collections.abc import Callable
from decimal import Decimal
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.evaluations.access import editable_evaluation
from playground.evaluations.engine import commands
from playground.evaluations.models import Evaluation
from playground.evaluations.setup.fields import AmountField
from playground.runs.templatetags.figures import dollars


class ResumeForm(forms.Form):
    cap = AmountField(label=_("Spending cap in dollars"), help_text=_("For the whole evaluation. Empty means no cap."))
    spent = Decimal()

    def clean_cap(self) -> Decimal | None:
        cap: Decimal | None = self.cleaned_data["cap"]
        if cap is not None and cap <= self.spent:
            raise ValidationError(_("Type more than the %s that is already spent.") % dollars(self.spent))
        return cap


@require_http_methods(["GET", "POST"])
def resume(request: SignedInRequest, id: UUID) -> HttpResponse:
    evaluation = editable_evaluation(request.user, id)
    initial = {"cap": "" if evaluation.cap is None else f"{evaluation.cap.normalize():f}"}
    form = ResumeForm(request.POST if request.method == "POST" else None, initial=initial)
    form.spent = evaluation.spent
    if form.is_valid():
        try:
            commands.resume(evaluation, request.user, cap=form.cleaned_data["cap"])
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            return HttpResponseClientRefresh()
    template = f"evaluations/results/resume.html{'#form' if form.is_bound else ''}"
    return render(request, template, {"evaluation": evaluation, "form": form}, status=422 if form.is_bound else 200)


@require_POST
def cancel(request: SignedInRequest, id: UUID) -> HttpResponse:
    return _carry_out(request, id, lambda evaluation, _user: commands.cancel(evaluation))


@require_POST
def retry_errors(request: SignedInRequest, id: UUID) -> HttpResponse:
    return _carry_out(request, id, commands.retry_errors)


@require_POST
def retry_failed(request: SignedInRequest, id: UUID) -> HttpResponse:
    return _carry_out(request, id, commands.retry_failed)


@require_POST
def run_again(request: SignedInRequest, id: UUID) -> HttpResponse:
    return _carry_out(request, id, commands.run_again)


@require_POST
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    commands.delete(get_object_or_404(Evaluation.manageable(request.user), pk=id))
    messages.success(request, _("The evaluation was deleted."))
    return redirect("/evaluations/")


def _carry_out(request: SignedInRequest, id: UUID, command: Callable[[Evaluation, User], object]) -> HttpResponse:
    evaluation = editable_evaluation(request.user, id)
    try:
        made = command(evaluation, request.user)
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
        return redirect(evaluation)
    return redirect(made if isinstance(made, Evaluation) else evaluation)
