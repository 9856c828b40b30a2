from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.compare.answers import answer_of
from playground.compare.json_diff import json_diff
from playground.compare.word_diff import word_diff
from playground.conversations.access import readable_runs
from playground.conversations.lanes import LETTERS
from playground.core import limits


class RepliesForm(forms.Form):
    """Each lane's reply, by its letter, and the two lanes to set against each other."""

    before = forms.CharField(required=False)
    after = forms.CharField(required=False)
    as_words = forms.BooleanField(required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields |= {
            letter: forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1) for letter in LETTERS
        }


@require_GET
def differences(request: SignedInRequest) -> HttpResponse:
    form = RepliesForm(request.GET)
    if (
        not form.is_valid()
        or len(ids := {each: form.cleaned_data[each] for each in LETTERS if form.cleaned_data[each]}) < 2
    ):
        raise BadRequest("The request does not name two replies.")
    runs = readable_runs(request.user).select_related("turn").defer("settings", "request").in_bulk(ids.values())
    if runs.keys() != set(ids.values()):
        raise Http404
    answers = {letter: answer_of(runs[id]) for letter, id in ids.items()}
    first, second, *_others = sorted(answers, key=lambda letter: not answers[letter].text)
    before, after = (
        form.cleaned_data[name] if form.cleaned_data[name] in answers else fallback
        for name, fallback in (("before", first), ("after", second))
    )
    old, new, as_words = answers[before], answers[after], form.cleaned_data["as_words"]
    context: dict[str, Any] = {"answers": answers, "before": before, "after": after}
    context |= {
        "has_json": any(each.fields for each in answers.values()),
        "has_verdicts": any(each.verdict for each in answers.values()),
        "is_running": old.run.is_running or new.run.is_running,
    }
    if old.fields and new.fields and not as_words:
        changes = json_diff(old.fields, new.fields)
        context |= {"changes": changes[: limits.DIFF_FIELDS], "change_count": len(changes)}
    else:
        context |= {"words": word_diff(old.text, new.text), "word_limit": limits.DIFF_WORDS}
    return render(request, "compare/_differences.html", context)
