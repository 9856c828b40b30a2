from django.db import models
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    """The values are stored. Each label follows the actor's name, and is filled in from the entry's details."""

    LINK_CREATED = "link.created", _("made a link to %(title)s for signed-in users")
    PUBLIC_LINK_CREATED = "link.created_public", _("made a public link to %(title)s")
    LINK_REVOKED = "link.revoked", _("revoked a link to %(title)s")
    TRY_IT_TURNED_ON = "try_it.on", _("let visitors make %(runs)s runs on %(connection)s through a link to %(title)s")
    TRY_IT_CHANGED = "try_it.changed", _("changed the visitors' limits, now %(runs)s runs, on a link to %(title)s")
    TRY_IT_TURNED_OFF = "try_it.off", _("turned off Try it on a link to %(title)s")
    CONVERSATION_SHARED_TO_VIEW = "conversation.shared_to_view", _("shared %(title)s with the team to view")
    CONVERSATION_SHARED_TO_EDIT = "conversation.shared_to_edit", _("shared %(title)s with the team to edit")
    CONVERSATION_UNSHARED = "conversation.unshared", _("stopped sharing %(title)s with the team")
    PROMPT_ADDED = "prompt.added", _("gave the prompt %(title)s to the team")
    PROMPT_TAKEN_AWAY = "prompt.taken_away", _("moved the prompt %(title)s out of the team")
    PROMPT_DELETED = "prompt.deleted", _("deleted the prompt %(title)s")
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

    ACCOUNT_CREATED = "account.created", _("created the account %(user)s")
    ACCOUNT_CREATED_BY_PROVIDER = "account.created_by_provider", _("got an account by signing in with %(provider)s")
    ACCOUNT_DEACTIVATED = "account.deactivated", _("deactivated the account %(user)s")
    ACCOUNT_REACTIVATED = "account.reactivated", _("reactivated the account %(user)s")
    ADMINISTRATOR_MADE = "administrator.made", _("made %(user)s an administrator")
    ADMINISTRATOR_UNMADE = "administrator.unmade", _("removed %(user)s as an administrator")
    RESET_LINK_ISSUED = "reset_link.issued", _("issued a password-reset link for %(user)s")
    RESET_LINK_REVOKED = "reset_link.revoked", _("revoked the password-reset link for %(user)s")
    RESET_LINK_USED = "reset_link.used", _("had their password set through a link that %(issuer)s issued")
    IDENTITY_CONNECTED = "identity.connected", _("connected an identity at %(provider)s")
    IDENTITY_DISCONNECTED = "identity.disconnected", _("disconnected their identity at %(provider)s")
    PUBLIC_LINKS_ALLOWED = "policy.public_links_on", _("turned public links on")
    PUBLIC_LINKS_FORBIDDEN = "policy.public_links_off", _("turned public links off")
    NEWCOMERS_ALLOWED = "policy.newcomers_on", _("let everyone's invitations create accounts")
    NEWCOMERS_FORBIDDEN = "policy.newcomers_off", _("let only administrators' invitations create accounts")
    CONNECTION_CREATED = "connection.created", _("created the connection %(connection)s to %(host)s")
    CONNECTION_DELETED = "connection.deleted", _("deleted the connection %(connection)s")
    CONNECTION_ACCESS_CHANGED = "connection.access", _("changed what others may do on %(connection)s")
    ADDRESS_CHANGED = "connection.address", _("changed the address of %(connection)s, now at %(host)s")
    KEY_REPLACED = "connection.key_replaced", _("replaced the key of %(connection)s")
    KEY_REMOVED = "connection.key_removed", _("removed the key of %(connection)s")
    TOKEN_CREATED = "token.created", _("created the API token %(token)s for %(connection)s")
    TOKEN_REVOKED = "token.revoked", _("revoked the API token %(token)s")
    BUDGET_CHANGED = (
        "budget.changed",
        _("set the monthly budget: team %(team_dollars)s, members %(member_dollars)s, unpriced tokens %(tokens)s"),
    )
    BUDGET_REMOVED = "budget.removed", _("removed the monthly budget")
