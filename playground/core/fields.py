import json
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _TextField = models.TextField[Any, Any]
else:
    _TextField = models.TextField


class PayloadField(_TextField):
    """Any JSON value, stored as ASCII text.

    A database's own JSON type may reorder keys, which changes what a schema makes the model write, and its text type
    may refuse NUL or a lone surrogate. Escaped text keeps all three.
    """

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Any:
        return None if value is None else json.loads(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))
