from django.db import models
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    """The values are stored. Each label follows the actor's name, and is filled in from the entry's details."""

    TRY_IT_TURNED_ON = "try_it.on", _("let visitors make %(runs)s runs on %(connection)s through a link to %(title)s")
    TRY_IT_CHANGED = "try_it.changed", _("changed the visitors' limits, now %(runs)s runs, on a link to %(title)s")
    TRY_IT_TURNED_OFF = "try_it.off", _("turned off Try it on a link to %(title)s")
    TEAM_CREATED = "team.created", _("created the team %(team)s")
    TEAM_RENAMED = "team.renamed", _("renamed the team %(old_team)s to %(team)s")
    TEAM_HANDED_OVER = "team.handed_over", _("handed the team over to %(member)s")
    TEAM_DELETED = "team.deleted", _("deleted the team %(team)s")
    MEMBER_JOINED = "member.joined", _("joined as %(role)s, invited by %(inviter)s")
    NEWCOMER_JOINED = "member.signed_up", _("created an account and joined as %(role)s, invited by %(inviter)s")
    MEMBER_ROLE_CHANGED = "member.role_changed", _("changed the role of %(member)s to %(role)s")
    MEMBER_REMOVED = "member.removed", _("removed %(member)s from the team")
    MEMBER_LEFT = "member.left", _("left the team")
    INVITATION_CREATED = "invitation.created", _("created an invitation to join as %(role)s")
    INVITATION_REVOKED = "invitation.revoked", _("revoked an invitation to join as %(role)s")
