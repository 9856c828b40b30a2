"""Putting a table into a dataset, whole or not at all."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.datasets.columns import add_columns, match
from playground.datasets.models import Dataset
from playground.datasets.reading.table import Table
from playground.datasets.rows import append_rows
from playground.teams.models import Team


def places_in(existing: list[str], table: Table, has_names: bool) -> list[int | None]:
    """For each of the table's columns, the existing one that it goes into. None means a new one."""
    if not has_names:
        return [index if index < len(existing) else None for index in range(len(table.columns))]
    places: list[int | None] = []
    for name, index in match(table.columns, existing).items():
        is_taken = index is not None and (index in places or existing[index] in set(table.columns) - {name})
        places.append(None if is_taken else index)
    return places


@transaction.atomic
def create(user: User, name: str, team: Team | None, table: Table) -> Dataset:
    dataset = Dataset.objects.create(owner=user, team=team, name=name, columns=table.columns)
    append_rows(dataset, table.rows)
    return dataset


@transaction.atomic
def append(user: User, target: Dataset, table: Table, has_names: bool) -> Dataset:
    dataset = get_object_or_404(Dataset.editable(user).select_for_update(), pk=target.pk)
    places = places_in(dataset.columns, table, has_names)
    sources = {place: index for index, place in enumerate(places) if place is not None}
    if new := [index for index, place in enumerate(places) if place is None]:
        sources |= dict(enumerate(new, len(dataset.columns)))
        add_columns(dataset, [table.columns[index] for index in new])
    order = [sources.get(place) for place in range(len(dataset.columns))]
    append_rows(dataset, (["" if index is None else row[index] for index in order] for row in table.rows))
    return dataset
