from django.db import models
from django.urls import reverse

from playground.core import limits
from playground.core.fields import PayloadField
from playground.files.models import Attachment
from playground.teams.belongings import Belonging

Cell = str | dict[str, str]
"""Text exactly as it was typed, or `{"file": the id of an attachment}`."""


class Dataset(Belonging):
    name = models.CharField(max_length=limits.DATASET_NAME_CHARACTERS)
    columns = PayloadField(default=list)
    deleted_columns = PayloadField(default=list)
    """The index that each had when it went."""
    row_count = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:grid", args=[self.pk])

    @property
    def column_keys(self) -> list[int]:
        """A number for each column that stays the same when others are added, renamed or deleted."""
        keys = list(range(len(self.columns) + len(self.deleted_columns)))
        for index in self.deleted_columns:
            del keys[index]
        return keys


class Row(models.Model):
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="rows", db_index=False)
    position = models.PositiveIntegerField()
    """Only an order: a deleted row leaves a gap."""
    cells = PayloadField()
    """One `Cell` for each column."""

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["dataset", "position"], name="one_row_at_a_position")]

    def __str__(self) -> str:
        return f"Row {self.position} of dataset {self.dataset_id}"


class CellFile(models.Model):
    """The attachment that one cell holds. It is a copy made for that cell, so no conversation takes it away."""

    attachment = models.OneToOneField(Attachment, primary_key=True, on_delete=models.CASCADE, related_name="+")
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="files")

    def __str__(self) -> str:
        return f"File of dataset {self.dataset_id}"
