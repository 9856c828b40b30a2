"""What a link's audience loads to follow its presenter."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_safe

from playground.presenting.steps import step_response
from playground.sharing.access import link_view
from playground.sharing.branch import branch_of
from playground.sharing.models import Link


@link_view
@require_safe
def follow(request: HttpRequest, link: Link) -> HttpResponse:
    return render(request, "presenting/follow.html", {"link": link})


@link_view
@require_GET
def step(request: HttpRequest, link: Link, turn: int) -> HttpResponse:
    return step_response(branch_of(link), turn, link.audience())
