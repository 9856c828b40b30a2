"""Changes to the library. Call each in a transaction, with the prompt locked."""

import json
from uuid import UUID, uuid5

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.files.models import Attachment
from playground.files.store import copy_attachments, delete_attachments
from playground.prompts.models import Prompt, Version
from playground.prompts.snapshots import Snapshot
from playground.prompts.turns import with_new_file_ids
from playground.teams.models import Team


def create_prompt(user: User, team: Team | None, name: str) -> Prompt:
    prompt = Prompt.objects.create(owner=user, team=team, name=name)
    _tell_team(user, Action.PROMPT_ADDED, prompt)
    return prompt


def add_version(prompt: Prompt, author: User, snapshot: Snapshot, note: str = "") -> Version:
    """Raises ValidationError if it would be the same as the latest."""
    named = {id for turn in snapshot.turns for id in turn.get("files", ())}
    files = [file for file in snapshot.files if str(file.pk) in named]
    turns = with_new_file_ids(snapshot.turns, {str(file.pk): str(_id_in(prompt, file)) for file in files})
    latest = prompt.versions.filter(number=prompt.latest_number).first()
    if latest and (latest.settings, latest.turns) == (snapshot.settings, turns):
        raise ValidationError(_("Nothing has changed since %(label)s, so no version was added.") % {"label": latest})
    originals = {_id_in(prompt, file): file for file in files}
    if len(copies := copy_attachments(author, originals)) < len(originals):
        raise ValidationError(_("An attachment is no longer on the server. Remove it and attach it again."))
    prompt.latest_number += 1
    version = prompt.versions.create(
        number=prompt.latest_number, author=author, note=note, settings=snapshot.settings, turns=turns
    )
    version.attachments.add(*copies.values())
    prompt.saved_at = version.created_at
    prompt.save(update_fields=["latest_number", "saved_at"])
    return version


def restore(prompt: Prompt, author: User, old: Version) -> Version:
    note = _("Restored from v%(number)d") % {"number": old.number}
    return add_version(prompt, author, Snapshot(old.settings, old.turns, old.files()), note)


def move_prompt(prompt: Prompt, user: User, team: Team | None) -> None:
    _tell_team(user, Action.PROMPT_TAKEN_AWAY, prompt)
    prompt.owner, prompt.team = user, team
    prompt.save(update_fields=["owner", "team"])
    _tell_team(user, Action.PROMPT_ADDED, prompt)


def delete_prompt(prompt: Prompt, user: User) -> None:
    _tell_team(user, Action.PROMPT_DELETED, prompt)
    file_ids = list(Attachment.objects.filter(versions__prompt=prompt).values_list("pk", flat=True).distinct())
    prompt.delete()
    delete_attachments(Attachment.objects.filter(pk__in=file_ids, uses=None))


def _tell_team(user: User, action: Action, prompt: Prompt) -> None:
    if prompt.team_id:
        record(user, action, prompt.team_id, title=prompt.name)


def _id_in(prompt: Prompt, file: Attachment) -> UUID:
    """A prompt holds one copy of a file however many versions have it, so equal turns are equal as JSON."""
    return uuid5(
        prompt.pk, json.dumps([file.digest, file.uri, file.name, file.mime_type, file.options], sort_keys=True)
    )
