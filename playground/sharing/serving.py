"""Files under a link's URL."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from playground.files.models import Attachment
from playground.files.serving import content_response, thumbnail_response
from playground.sharing.access import LINK_HEADERS
from playground.sharing.copies import shared_copy


def file_response(request: HttpRequest, attachment: Attachment, thumbnail: bool = False) -> HttpResponseBase:
    """The file without its metadata, and not to be kept by any cache."""
    response: HttpResponseBase
    if thumbnail:
        if not attachment.has_thumbnail:
            raise Http404
        response = thumbnail_response(attachment)
    elif clean := shared_copy(attachment):
        response = content_response(clean, request.headers.get("Range", ""))
    else:
        reason = _("This file is not shared, because it may say where it was made.")
        response = HttpResponse(reason, content_type="text/plain; charset=utf-8", status=404)
    for name, value in LINK_HEADERS.items():
        response[name] = value
    return response
