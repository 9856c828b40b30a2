"""The workbench's "Save as prompt"."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_turn
from playground.gemini.prompts import prompt_text
from playground.prompts.access import locked
from playground.prompts.forms import SaveForm
from playground.prompts.links import link, linked_id
from playground.prompts.models import Prompt, Version
from playground.prompts.saving import add_version, create_prompt
from playground.prompts.snapshots import Snapshot, snapshot_of
from playground.prompts.turns import examples_and_final
from playground.rendering import displayable
from playground.workbench.command import position, settings_form
from playground.workbench.forms.prompt import PromptForm

_PREVIEW_CHARACTERS = 300


class _UnsentForm(PromptForm):
    def clean(self) -> None:
        """It may be empty."""


class _Lane:
    """The page's form as it stands, and the branch that it shows."""

    def __init__(self, request: SignedInRequest) -> None:
        tip_id = position(request)[1]
        self.tip = None if tip_id is None else editable_turn(request.user, tip_id)
        self.conversation = self.tip.thread.conversation if self.tip else None
        self._settings, self._unsent = settings_form(request, request.POST), _UnsentForm(request.POST, request.user)

    def problems(self) -> Sequence[str]:
        """A version has no connection, so there need not be one."""
        return [
            f"{form[name].label}: {errors[0]}"
            for form in (self._settings, self._unsent)
            for name, errors in form.errors.items()
            if name != "connection" and not name.startswith("webhook_")
        ]

    def snapshot(self, with_examples: bool) -> Snapshot:
        return snapshot_of(self._settings.settings(), self.tip, self._unsent.to_prompt(), with_examples)


@require_POST
def offer(request: SignedInRequest) -> HttpResponse:
    lane = _Lane(request)
    form = SaveForm(None, request.user, initial={"target": linked_id(request.user.pk, lane.conversation)})
    return _dialog(request, lane, form)


@require_POST
def save(request: SignedInRequest) -> HttpResponse:
    lane, form = _Lane(request), SaveForm(request.POST, request.user)
    if form.is_valid() and not lane.problems():
        try:
            return render(request, "prompts/_save.html#saved", {"version": _store(request, lane, form.cleaned_data)})
        except ValidationError as error:
            form.add_error(None, error)
    return _dialog(request, lane, form, status=422)


def _store(request: SignedInRequest, lane: _Lane, chosen: dict[str, Any]) -> Version:
    snapshot = lane.snapshot(chosen["with_examples"])
    if not snapshot.turns and not snapshot.settings.get("system_instruction"):
        raise ValidationError(_("There is nothing to save yet. Write a system instruction or a prompt first."))
    with transaction.atomic():
        if chosen["target"]:
            prompt = locked(Prompt.editable(request.user), chosen["target"].pk)
        else:
            prompt = create_prompt(request.user, chosen["team"], chosen["name"])
        link(request.user, lane.conversation, prompt)
        return add_version(prompt, request.user, snapshot, chosen["note"])


def _dialog(request: SignedInRequest, lane: _Lane, form: SaveForm, status: int = 200) -> HttpResponse:
    context: dict[str, Any] = {"form": form, "problems": lane.problems()}
    if not context["problems"]:
        examples, final = examples_and_final(lane.snapshot(with_examples=True).turns)
        start = displayable(prompt_text(final)[:_PREVIEW_CHARACTERS]) if final else ""
        context |= {"example_count": len(examples), "final": final, "final_start": start}
    return render(request, "prompts/_save.html", context, status=status)
