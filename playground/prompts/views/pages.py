from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.core import limits
from playground.prompts.access import readable_version
from playground.prompts.diffing import sections_between
from playground.prompts.forms import MoveForm, RenameForm
from playground.prompts.models import Prompt
from playground.prompts.showing import shown

PAGE_SIZE = 30


class PairForm(forms.Form):
    before = forms.IntegerField(min_value=1)
    after = forms.IntegerField(min_value=1)


@require_GET
def library(request: SignedInRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()[: limits.TITLE_CHARACTERS]
    prompts = Prompt.readable(request.user).select_related("team").order_by("-saved_at", "pk")
    for word in query.split():
        prompts = prompts.filter(name__icontains=word)
    page = Paginator(prompts, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "prompts/list.html", {"page": page, "query": query})


@require_GET
def detail(request: SignedInRequest, id: UUID) -> HttpResponse:
    return prompt_page(request, get_object_or_404(Prompt.readable(request.user), pk=id))


def prompt_page(request: SignedInRequest, prompt: Prompt, **refused: forms.Form) -> HttpResponse:
    versions = prompt.versions.select_related("author").defer("settings", "turns").order_by("-number")
    context = {
        "prompt": prompt,
        "latest": versions.first(),
        "page": Paginator(versions, PAGE_SIZE).get_page(request.GET.get("page")),
        "can_edit": prompt.can_edit(request.user),
        "can_remove": Prompt.manageable(request.user).filter(pk=prompt.pk).exists(),
        "rename": RenameForm(None, request.user, prompt),
        "move": MoveForm(None, request.user, prompt),
    }
    return render(request, "prompts/detail.html", context | refused, status=422 if refused else 200)


@require_GET
def version(request: SignedInRequest, id: int) -> HttpResponse:
    found = readable_version(request.user, id)
    context = {"version": found, "prompt": found.prompt, "shown": shown(found)}
    return render(request, "prompts/version.html", context | {"can_edit": found.prompt.can_edit(request.user)})


@require_GET
def diff(request: SignedInRequest, id: UUID) -> HttpResponse:
    prompt = get_object_or_404(Prompt.readable(request.user), pk=id)
    pair = PairForm(request.GET or {"before": max(prompt.latest_number - 1, 1), "after": prompt.latest_number})
    if not pair.is_valid():
        raise Http404
    old, new = (get_object_or_404(prompt.versions, number=pair.cleaned_data[side]) for side in ("before", "after"))
    context = {
        "prompt": prompt,
        "old": old,
        "new": new,
        "before": f"v{old.number}",
        "after": f"v{new.number}",
        "numbers": range(prompt.latest_number, 0, -1),
        "sections": sections_between(old, new),
    }
    return render(request, "prompts/diff.html", context)
