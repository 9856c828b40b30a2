"""The images and audio in a visitor's replies."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest

from playground.files.models import Attachment
from playground.runs.audiences import Audience, visible_file_ids
from playground.runs.models import TurnFile
from playground.sharing.models import Link
from playground.visitors.access import current_visits
from playground.visitors.identity import visitor_of
from playground.visitors.models import Visit


def file_of(visit: Visit, attachment_id: UUID, audience: Audience) -> Attachment | None:
    uses = TurnFile.objects.filter(turn__thread=visit.thread_id, attachment=attachment_id)
    use = uses.select_related("turn", "attachment").first()
    return use.attachment if use and visible_file_ids(use.turn, [str(attachment_id)], audience) else None


def visitors_file(request: HttpRequest, link: Link, attachment_id: UUID, **signal: Any) -> Attachment | None:
    visit = current_visits(link, visitor_of(request, link).key).first()
    return file_of(visit, attachment_id, link.audience()) if visit else None
