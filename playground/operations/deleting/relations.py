"""Found from the models, so that a new kind of holder or belonging counts without being listed."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.apps import apps
from django.db.models import Exists, ForeignKey, Model, OuterRef, QuerySet

_Row = TypeVar("_Row", bound=Model)


def keys_to(target: type[Model]) -> list["ForeignKey[Any, Any]"]:
    fields = (field for model in apps.get_models(include_auto_created=True) for field in model._meta.fields)
    return [field for field in fields if isinstance(field, ForeignKey) and field.related_model is target]


def unreferenced(rows: QuerySet[_Row], apart_from: Collection[type[Model]] = ()) -> QuerySet[_Row]:
    for key in keys_to(rows.model):
        if key.model not in apart_from:
            rows = rows.filter(~Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})))
    return rows
