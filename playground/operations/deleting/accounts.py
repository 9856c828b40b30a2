"""Deleting an account. One transaction shuts it and takes its name; its data then goes in many short ones.

A nameless row stays, as the author of the turns and files that it added to other people's conversations.
"""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.administration import lock_administrators
from playground.accounts.models import User
from playground.accounts.sessions import close_sockets
from playground.accounts.signals import access_withdrawn
from playground.audit.actions import Action
from playground.audit.log import record
from playground.audit.models import Entry
from playground.audit.reading import OPEN_DETAILS
from playground.conversations.models import Conversation
from playground.conversations.trash import delete_for_good
from playground.datasets.models import Dataset
from playground.evaluations.engine import deleting as evaluations
from playground.evaluations.models import Evaluation
from playground.files.models import Attachment
from playground.gateway.models import Capture
from playground.gateway.purging import CALLS_AT_ONCE, delete_calls
from playground.gemini.reply import Status
from playground.operations.deleting.relations import keys_to
from playground.operations.deleting.sweeping import delete_unheld
from playground.operations.models import Erasure
from playground.prompts.models import Prompt
from playground.prompts.saving import delete_prompt
from playground.runs.models import Run, Turn
from playground.runs.service import stop_runs
from playground.teams import members
from playground.teams.access import teams_of
from playground.teams.models import Role

FINISH_ERASURES_EVERY_SECONDS = 300
# By then no request or run of the account is left that could store something.
SETTLED_AFTER = timedelta(minutes=5)
_OUTLIVE_THE_ACCOUNT = (Turn, Run, Attachment, Erasure)


def obstacle(user: User) -> str:
    if names := list(teams_of(user, [Role.OWNER]).values_list("name", flat=True)):
        words = _("A team needs its owner. These must be handed over or deleted first: %(teams)s.")
        return words % {"teams": ", ".join(sorted(names))}
    if user.is_administrator and not User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk):
        return _("This is the only active administrator. Make another one first.")
    return ""


def delete_account(actor: User, user: User) -> None:
    """Raises ValidationError, and then nothing has changed."""
    _shut(actor, user.pk)
    _erase(user)


def finish_erasures() -> bool:
    """Takes what a crash left, and what was on its way in when the account was shut."""
    for erasure in Erasure.objects.filter(asked_at__lt=timezone.now() - SETTLED_AFTER).select_related("user"):
        _erase(erasure.user)
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                # Until its parts are merged, the index only marks terms as deleted.
                cursor.execute("INSERT INTO search_index (search_index) VALUES ('optimize')")
        erasure.delete()
    return False


@transaction.atomic
def _shut(actor: User, user_id: int) -> None:
    if actor.pk != user_id or actor.is_administrator:
        lock_administrators(actor)
    user = User.objects.select_for_update().get(pk=user_id)
    if user.is_deleted:
        return
    if reason := obstacle(user):
        raise ValidationError(reason)
    for team in teams_of(user).order_by("pk"):
        members.leave(user, team.pk)
    record(actor, Action.ACCOUNT_DELETED, user=user.username)
    # No new account can have a name with spaces.
    nameless = User(pk=user.pk, username=f"Deleted account {user.pk}", is_active=False, is_deleted=True)
    nameless.set_unusable_password()
    nameless.save(force_update=True)
    Erasure.objects.create(user=user)
    Run.objects.filter(user=user, status=Status.RUNNING).update(stop_requested=True)
    close_sockets(user)
    access_withdrawn.send(User, user=user)


def _erase(user: User) -> None:
    """Every step can be taken again. Conversations go before connections, which delete what upstreams store."""
    stop_runs(Run.objects.filter(user=user))
    delete_for_good(Conversation.objects.filter(owner=user))
    while calls := list(Capture.objects.filter(owner=user).values_list("pk", flat=True)[:CALLS_AT_ONCE]):
        delete_calls(calls)
    for evaluation in Evaluation.objects.filter(owner=user, team=None):
        evaluations.delete(evaluation)
    for prompt in Prompt.objects.filter(owner=user, team=None):
        with transaction.atomic():
            delete_prompt(prompt, user)
    Dataset.objects.filter(owner=user, team=None).delete()
    for entry in Entry.objects.filter(actor=user, team_id=None):
        entry.details = {name: value for name, value in entry.details.items() if name in OPEN_DETAILS}
        entry.save(update_fields=["details"])
    Run.objects.filter(user=user).exclude(connection_name="").update(connection_name="")
    _let_go_of_the_rest(user)
    delete_unheld(Attachment.objects.filter(owner=user).values_list("pk", flat=True))


def _let_go_of_the_rest(user: User) -> None:
    """As deleting the user's row would."""
    for key in keys_to(User):
        rows = key.model._base_manager.filter(**{key.name: user})
        if key.model in _OUTLIVE_THE_ACCOUNT:
            continue
        if key.remote_field.on_delete is models.SET_NULL:
            rows.update(**{key.name: None})
        else:
            rows.delete()
    # A provider that was once configured has left its identities, and no model for them.
    if not settings.OIDC and "socialaccount_socialaccount" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM socialaccount_socialaccount WHERE user_id = %s", [user.pk])
