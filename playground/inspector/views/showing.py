"""What the views of a planned and of a past request have in common."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from playground.inspector.bodies import abbreviated, piece_of
from playground.inspector.outgoing import Outgoing
from playground.runs.scene import render_text_safely


def page(template: str, **context: object) -> HttpResponse:
    return HttpResponse(render_text_safely(f"inspector/{template}", context))


def number_in(request: HttpRequest, name: str, least: int = 0) -> int:
    try:
        return max(least, int(request.GET.get(name, least)))
    except ValueError:
        raise BadRequest(f"{name} is not a number.") from None


def body_page(request: HttpRequest, template: str, outgoing: Outgoing, **context: object) -> HttpResponse:
    """The whole template at first, and then only further pieces of the body."""
    start = number_in(request, "start")
    piece = piece_of(abbreviated(outgoing), start)
    return page("_body.html#piece" if start else template, outgoing=outgoing, piece=piece, **context)


def download(content: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return HttpResponse(content, content_type="application/json", headers=headers)
