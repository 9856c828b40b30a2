from django.db import models

from playground.conversations.models import Conversation

SCOPE_CHARACTERS = 6
PASSAGES_PER_TURN = 2**12
FIRST_TITLE_ID = 2**62


class Passage(models.Model):
    """The terms of a title, or of a stretch of a turn. The database keeps its full-text index of these rows itself.

    On SQLite triggers do that, and a migration that rebuilds this table must create them again.
    """

    id = models.BigIntegerField(primary_key=True)
    """Made from the thread's or turn's id, so that from the highest down come titles, then turns, the newest first."""
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    scope = models.CharField(max_length=SCOPE_CHARACTERS)
    """Stands for the team, or else the owner. It starts each indexed term, so a search reads nobody else's terms."""
    terms = models.TextField()

    def __str__(self) -> str:
        return f"Passage {self.pk}"


class Change(models.Model):
    """A note that a thread's passages may be out of date."""

    thread_id = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Change to thread {self.thread_id}"
