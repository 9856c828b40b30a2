from django.db import models
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    """The values are stored. Each label follows the actor's name, and is filled in from the entry's details."""

    TEAM_CREATED = "team.created", _("created the team %(team)s")
