import json

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from playground.schemas.checks import check_schema, schema_notes
from playground.schemas.forms import ExampleForm, SchemaForm
from playground.schemas.inference import infer_schema


@require_GET
def builder(request: HttpRequest) -> HttpResponse:
    return render(request, "schemas/builder.html")


@require_POST
def check(request: HttpRequest) -> JsonResponse:
    """Say whether the text can be read, whether it is a valid schema, and what Gemini will make of it."""
    form = SchemaForm(request.POST)
    if not form.is_valid():
        return _mistake(form)
    schema, dialect = form.cleaned_data["text"] or {}, form.cleaned_data["dialect"]
    try:
        check_schema(schema, dialect)
    except ValidationError as error:
        return JsonResponse({"fault": error.messages[0]})
    return JsonResponse({"notes": schema_notes(schema, dialect)})


@require_POST
def infer(request: HttpRequest) -> JsonResponse:
    form = ExampleForm(request.POST)
    if not form.is_valid():
        return _mistake(form)
    # As text, because a browser's own parser moves keys that look like integers to the front.
    return JsonResponse({"schema": json.dumps(infer_schema(form.cleaned_data["text"], form.cleaned_data["dialect"]))})


def _mistake(form: forms.Form) -> JsonResponse:
    error = next(iter(form.errors.as_data().values()))[0]
    return JsonResponse({"mistake": {**(error.params or {}), "message": error.messages[0]}})
