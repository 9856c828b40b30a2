from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from playground.accounts import administration, reset_links
from playground.accounts.forms import NewAccountForm, PolicyChangeForm, SearchForm
from playground.accounts.models import ResetLink, User
from playground.accounts.policy import current_policy
from playground.accounts.requests import SignedInRequest
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core import limits
from playground.core.reachability import absolute_url

PEOPLE_PER_PAGE = 25

_CHANGES = {
    "deactivate": (administration.deactivate, gettext_lazy("%(name)s is signed out and can no longer sign in.")),
    "reactivate": (administration.reactivate, gettext_lazy("%(name)s can sign in again.")),
    "promote": (administration.promote, gettext_lazy("%(name)s is now an administrator.")),
    "demote": (administration.demote, gettext_lazy("%(name)s is no longer an administrator.")),
    "revoke-reset-link": (reset_links.revoke, gettext_lazy("The reset link for %(name)s no longer works.")),
}

P = ParamSpec("P")


def _administrators_only(
    view: Callable[Concatenate[SignedInRequest, P], HttpResponse],
) -> Callable[Concatenate[SignedInRequest, P], HttpResponse]:
    @wraps(view)
    def guarded(request: SignedInRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if not request.user.is_administrator:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


@require_safe
@_administrators_only
def overview(request: SignedInRequest) -> HttpResponse:
    search = SearchForm(request.GET)
    people = User.objects.filter(is_deleted=False).order_by(Lower("username"), "pk")
    if not search.is_valid():
        people = people.none()
    elif words := search.cleaned_data["q"]:
        people = people.filter(Q(username__icontains=words) | Q(email__icontains=words))
    page = Paginator(people, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/administration.html", {"search": search, "page": page, "policy": current_policy()})


@require_safe
@_administrators_only
def person(request: SignedInRequest, user_id: int) -> HttpResponse:
    return _person_page(request, get_object_or_404(User, pk=user_id, is_deleted=False))


@require_POST
@_administrators_only
def change_person(request: SignedInRequest, user_id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=user_id, is_deleted=False)
    if request.POST.get("change") not in _CHANGES:
        raise Http404
    change, done = _CHANGES[request.POST["change"]]
    try:
        change(request.user, account)
    except ValidationError as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, done % {"name": account.username})
    # One who has just stepped down may not see that page any more.
    return redirect("accounts:home") if account == request.user else redirect("accounts:person", user_id)


@require_POST
@_administrators_only
def issue_reset_link(request: SignedInRequest, user_id: int) -> HttpResponse:
    account = get_object_or_404(User, pk=user_id, is_deleted=False)
    try:
        path = reset_links.issue(request.user, account)
    except ValidationError as refusal:
        messages.error(request, refusal.message)
        return redirect("accounts:person", user_id)
    return _person_page(request, account, reset_url=absolute_url(request, path))


@require_POST
@_administrators_only
def change_policy(request: SignedInRequest) -> HttpResponse:
    """One rule at a time, so that a page opened earlier cannot undo a change to the other."""
    form = PolicyChangeForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    administration.set_policy(request.user, form.cleaned_data["rule"], form.cleaned_data["is_on"])
    messages.success(request, _("The policy is saved, and applies at once."))
    return redirect("accounts:administration")


@require_http_methods(["GET", "HEAD", "POST"])
@_administrators_only
def new_account(request: SignedInRequest) -> HttpResponse:
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    form.fields["username"].widget.attrs["autocomplete"] = "off"
    if form.is_valid():
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                record(request.user, Action.ACCOUNT_CREATED, user=user.username)
                if user.is_administrator:
                    record(request.user, Action.ADMINISTRATOR_MADE, user=user.username)
        except IntegrityError:
            # A double click passes the form's check twice, while the first password is being hashed.
            form.add_error("username", _("An account with that username has just been created."))
        else:
            messages.success(request, _("%(name)s can now sign in.") % {"name": user.username})
            return redirect("accounts:administration")
    return render(request, "accounts/new.html", {"form": form})


def _person_page(request: SignedInRequest, account: User, reset_url: str = "") -> HttpResponse:
    context = {
        "account": account,
        "reset_link": ResetLink.objects.filter(user=account, expires_at__gt=timezone.now()).first(),
        "reset_url": reset_url,
        "reset_hours": limits.RESET_LINK_HOURS,
    }
    return render(request, "accounts/person.html", context)
