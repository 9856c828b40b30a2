from uuid import UUID

from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.files.models import Attachment


def own_attachment(user: User, id: UUID) -> Attachment:
    """Answers alike for a file that is absent and one that is someone else's, even to an administrator."""
    return get_object_or_404(Attachment, owner=user, pk=id)
