"""The editor of declarations. It stores nothing: it is sent the settings' text, and answers with new text."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from playground.core import limits
from playground.gemini.json_types import as_text
from playground.rendering import displayable
from playground.runs.scene import render_text_safely
from playground.workbench.forms.declarations import DeclaredForm, FunctionForm


@require_POST
def listing(request: HttpRequest) -> HttpResponse:
    form = DeclaredForm(request.POST)
    if not form.is_valid():
        return render(request, "workbench/_function_editor.html#unreadable")
    mocks = form.mocks
    names = [as_text(each.get("name")) for each in form.declarations[: limits.FUNCTIONS]]
    rows = [(displayable(name), name in mocks) for name in names]
    return render(request, "workbench/_function_editor.html#list", {"rows": rows})


@require_POST
def edit(request: HttpRequest) -> HttpResponse:
    return _dialog(FunctionForm(None, _declared(request)))


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    form = FunctionForm(request.POST, _declared(request))
    return JsonResponse(form.new_texts()) if form.is_valid() else _dialog(form, status=422)


@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_declared(request).replace_chosen())


def _declared(request: HttpRequest) -> DeclaredForm:
    form = DeclaredForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The declarations cannot be read.")
    return form


def _dialog(form: FunctionForm, status: int = 200) -> HttpResponse:
    return HttpResponse(render_text_safely("workbench/_function_editor.html#form", {"form": form}), status=status)
