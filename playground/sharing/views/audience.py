"""What a link's audience gets. The owner's preview calls the same views, with a link that is not saved."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from playground.sharing.access import open_link
from playground.sharing.branch import branch_of, instructions_of, last_page
from playground.sharing.export import branch_as_file
from playground.sharing.file_access import file_of_branch
from playground.sharing.models import Link
from playground.sharing.serving import file_response
from playground.sharing.signals import file_wanted


@require_safe
def page(request: HttpRequest, link: Link) -> HttpResponse:
    branch = branch_of(link)
    context = {"link": link, "instructions": instructions_of(link, branch), **vars(last_page(link, branch))}
    return render(request, "sharing/page.html", context)


@require_safe
def earlier(request: HttpRequest, link: Link, last: int) -> HttpResponse:
    branch = branch_of(link)
    if last not in branch:
        raise Http404
    return render(request, "sharing/_turns.html", vars(last_page(link, branch[: branch.index(last) + 1])))


@require_safe
def check(request: HttpRequest, link: Link) -> HttpResponse:
    """A browser is not told why its socket closed, so the page asks here."""
    return HttpResponse(status=204)


@require_safe
def download(request: HttpRequest, link: Link) -> HttpResponse:
    name = f"{slugify(link.title, allow_unicode=True) or 'conversation'}.html"
    return HttpResponse(branch_as_file(link), headers={"Content-Disposition": content_disposition_header(True, name)})


@require_safe
def file(request: HttpRequest, link: Link, id: UUID, thumbnail: bool = False) -> HttpResponseBase:
    attachment = file_of_branch(link, id)
    if attachment is None and not link.is_preview:
        answers: list[tuple[Any, Any]] = file_wanted.send(Link, request=request, link=link, attachment_id=id)
        attachment = next((answer for _, answer in answers if answer), None)
    if attachment is None:
        raise Http404
    response = file_response(request, attachment, thumbnail)
    if isinstance(response, StreamingHttpResponse) and not link.is_preview:
        assert isinstance(response.streaming_content, AsyncIterable)
        response.streaming_content = _while_open(request, link, response.streaming_content)
    return response


async def _while_open(request: HttpRequest, link: Link, chunks: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """A video is one long response, which must not outlast its link."""
    async for chunk in chunks:
        try:
            await database_sync_to_async(open_link)(request.user, link.token)
        except Http404:
            return
        yield chunk
