from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from playground.accounts.requests import SignedInRequest
from playground.files.access import own_attachment, readable_attachment
from playground.files.forms import attachments_to_send
from playground.files.models import Attachment
from playground.files.options_form import OptionsForm
from playground.files.serving import content_response, thumbnail_response
from playground.files.store import store_upload, with_options
from playground.files.url_form import UrlForm


@require_POST
def upload(request: SignedInRequest) -> HttpResponse:
    file = request.FILES.get("file")
    if file is None:
        return _refusal(_("No file arrived. Attach it again."))
    try:
        # Browsers and Django both rewrite the name in a multipart header, so the tray sends it as a field too.
        attachment = store_upload(request.user, request.POST.get("name") or file.name or "", file)
    except ValidationError as error:
        return _refusal(error.messages[0])
    return _chips(request, [attachment])


@require_POST
def attach_url(request: SignedInRequest) -> HttpResponse:
    form = UrlForm(request.POST)
    if form.is_valid():
        return _chips(request, [form.save(request.user)])
    return HttpResponse(form.render(), status=422)


@require_POST
def chips(request: SignedInRequest) -> HttpResponse:
    """A POST only because a full tray's ids do not fit in a URL."""
    found = attachments_to_send(request.user, request.POST.getlist("attachments"))
    originals = {file.pk: id for id, file in found.items() if file.pk != id}
    context = {"attachments": dict.fromkeys(found.values()), "originals": originals}
    return render(request, "files/_tray.html#chips", context)


@require_safe
def options_form(request: SignedInRequest, id: UUID) -> HttpResponse:
    attachment = _with_room_for_options(request, id)
    return render(request, "files/_options.html", {"attachment": attachment, "form": OptionsForm(attachment)})


@require_POST
def options(request: SignedInRequest, id: UUID) -> HttpResponse:
    attachment = _with_room_for_options(request, id)
    form = OptionsForm(attachment, request.POST)
    if form.is_valid():
        return _chips(request, [with_options(attachment, form.options)])
    return HttpResponse(form.render(), status=422)


@require_safe
def content(request: SignedInRequest, id: UUID) -> HttpResponseBase:
    attachment = readable_attachment(request.user, id)
    if not attachment.digest:
        raise Http404
    return _served(request, attachment, lambda: content_response(attachment, request.headers.get("Range", "")))


@require_safe
def thumbnail(request: SignedInRequest, id: UUID) -> HttpResponseBase:
    attachment = readable_attachment(request.user, id)
    if not attachment.has_thumbnail:
        raise Http404
    return _served(request, attachment, lambda: thumbnail_response(attachment))


def _served(
    request: SignedInRequest, attachment: Attachment, respond: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """A browser must ask before each use of someone else's file, so that its copy is of no use once access ends."""
    if attachment.owner_id == request.user.pk:
        return respond()
    etag = f'"{attachment.pk}"'
    response = get_conditional_response(request, etag) or respond()
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response


def _with_room_for_options(request: SignedInRequest, id: UUID) -> Attachment:
    attachment = own_attachment(request.user, id)
    if not attachment.takes_options:
        raise Http404
    return attachment


def _chips(request: SignedInRequest, attachments: list[Attachment]) -> HttpResponse:
    return render(request, "files/_tray.html#chips", {"attachments": attachments})


def _refusal(message: str) -> HttpResponse:
    return HttpResponse(message, status=422, content_type="text/plain; charset=utf-8")
