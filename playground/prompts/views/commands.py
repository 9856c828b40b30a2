from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.prompts import saving
from playground.prompts.access import locked, readable_version
from playground.prompts.forms import MoveForm, RenameForm
from playground.prompts.models import Prompt
from playground.prompts.opening import open_in_workbench
from playground.prompts.turns import examples_and_final
from playground.prompts.views.pages import prompt_page


@require_POST
def open_version(request: SignedInRequest, id: int) -> HttpResponse:
    version = readable_version(request.user, id)
    url = open_in_workbench(request.user, version, {})
    if url != reverse("workbench:new") and not examples_and_final(version.turns)[0]:
        messages.success(request, _("Your unsent draft is kept under New conversation, so this opened apart from it."))
    return redirect(url)


@require_POST
@transaction.atomic
def restore(request: SignedInRequest, id: int) -> HttpResponse:
    old = readable_version(request.user, id)
    prompt = locked(Prompt.editable(request.user), old.prompt_id)
    try:
        new = saving.restore(prompt, request.user, old)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(request, _("Restored v%(old)d as v%(new)d.") % {"old": old.number, "new": new.number})
    return redirect(prompt)


@require_POST
@transaction.atomic
def rename(request: SignedInRequest, id: UUID) -> HttpResponse:
    prompt = locked(Prompt.editable(request.user), id)
    form = RenameForm(request.POST, request.user, prompt)
    if not form.is_valid():
        return prompt_page(request, prompt, rename=form)
    prompt.name = form.cleaned_data["name"]
    prompt.save(update_fields=["name"])
    return redirect(prompt)


@require_POST
@transaction.atomic
def move(request: SignedInRequest, id: UUID) -> HttpResponse:
    prompt = locked(Prompt.manageable(request.user), id)
    form = MoveForm(request.POST, request.user, prompt)
    if not form.is_valid():
        return prompt_page(request, prompt, move=form)
    if prompt.team != form.cleaned_data["team"]:
        saving.move_prompt(prompt, request.user, form.cleaned_data["team"])
        messages.success(request, _("The prompt has been moved."))
    return redirect(prompt)


@require_POST
@transaction.atomic
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    prompt = locked(Prompt.manageable(request.user), id)
    saving.delete_prompt(prompt, request.user)
    messages.success(request, _("“%(name)s” has been deleted.") % {"name": prompt.name})
    return redirect("prompts:list")
