"""Who may read and change a dataset. Forbidden and absent get the same answer."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.datasets.models import Dataset


def readable_dataset(user: User, id: UUID) -> Dataset:
    return get_object_or_404(Dataset.readable(user).select_related("team"), pk=id)


def editable_dataset(user: User, id: UUID) -> Dataset:
    return get_object_or_404(Dataset.editable(user), pk=id)


def lock_editable(user: User, id: UUID) -> Dataset:
    """Call it in a transaction."""
    return get_object_or_404(Dataset.editable(user).select_for_update(), pk=id)


def lock_manageable(user: User, id: UUID) -> Dataset:
    return get_object_or_404(Dataset.manageable(user).select_for_update(), pk=id)
