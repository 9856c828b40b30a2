from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_turn
from playground.datasets.adding import dialog
from playground.datasets.proposals import cells_for


@require_http_methods(["GET", "POST"])
def add_turn(request: SignedInRequest, id: int) -> HttpResponse:
    return dialog(request, cells_for(readable_turn(request.user, id)), request.path)
