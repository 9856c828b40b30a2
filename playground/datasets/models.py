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
    """The index that each had when it went. A page that was drawn earlier finds its columns again by these."""
    row_count = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:grid", args=[self.pk])

    @property
    def layout(self) -> int:
        """Grows whenever columns change their places."""
        return len(self.deleted_columns)

    def column_now(self, index: int, layout: int) -> int | None:
        """Where the column is that had this index in an earlier layout. None if it has been deleted."""
        for deleted in self.deleted_columns[layout:]:
            if deleted == index:
                return None
            index -= deleted < index
        return index if index < len(self.columns) else None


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
