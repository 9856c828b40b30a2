"""From settings and a branch to a stored run that is ready to be carried out."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.dispatch import Signal
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.advice import ADVICE
from playground.connections.catalog import model_facts
from playground.connections.mcp import secrets_for
from playground.connections.models import Connection
from playground.core import limits
from playground.core.addresses import GOOGLE_URL
from playground.files.models import Attachment
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, UpstreamError
from playground.gemini.extra import project_resources
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject
from playground.gemini.output_limits import with_output_limit
from playground.gemini.prompts import FileOptions, Result, inline_part, linked_part, prompt_content
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Message, Request, Secrets
from playground.gemini.settings import Settings
from playground.runs.badges import running_threads
from playground.runs.branches import history_up_to
from playground.runs.copies import without_address
from playground.runs.ledger.entries import hold
from playground.runs.ledger.reserving import must_be_limited, reserve, sizes_of
from playground.runs.models import Run, Turn, TurnFile
from playground.runs.relay import Relay
from playground.runs.variables import filled_to_send

inbox_wanted = Signal()
"""Sent with `user`. The app that has the inboxes answers with the `Secrets` that name theirs."""


@dataclass(frozen=True)
class Prompt:
    """A user's turn: text and files, or the results of function calls."""

    text: str = ""
    attachments: Sequence[Attachment] = ()
    results: Sequence[Result] = ()
    result_files: Sequence[Attachment] = ()
    """The attachments that the results refer to."""
    is_mocked: bool = False

    @property
    def files(self) -> list[Attachment]:
        return [*self.result_files, *self.attachments]

    def content(self) -> JsonObject:
        parts = [
            (linked_part(file.uri, file.mime_type) if file.uri else inline_part(file.pk, file.mime_type))
            | FileOptions(**file.options).part_fields()
            for file in self.attachments
        ]
        return prompt_content(self.text, parts, self.results)


@dataclass(frozen=True)
class Job:
    """All that a run needs, read beforehand so that carrying it out waits for no query."""

    user: User
    connection: Connection
    endpoint: Endpoint
    is_trusted: bool
    settings: Settings
    facts: ModelFacts
    request: Request = field(repr=False)
    files: dict[str, Attachment]
    purpose: str = ""
    """A `Purpose`. Whoever starts such runs limits them: they take none of the user's runs at once."""
    relay: Relay | None = None

    @property
    def fingerprint(self) -> str:
        return _fingerprint(self.endpoint)

    def within(self, output_allowance: int | None) -> "Job":
        """The job, unable to write more than a budget has reserved for it."""
        if output_allowance is None or not must_be_limited(self.request, self.facts, output_allowance):
            return self
        return replace(self, request=with_output_limit(self.request, output_allowance))

    def shareable(self, failure: Failure) -> Failure:
        """Teammates and forks get a failure's words. Only the log, which the inspector guards, keeps the address."""
        if self.endpoint.base_url == GOOGLE_URL:
            return failure
        return replace(failure, message=without_address(failure.message, self.endpoint.base_url))

    def record_of(self, request: Request) -> JsonObject:
        body = request.without_history()
        if self.settings.webhook_inbox:
            body = json.loads(self.endpoint.scrub_output(json.dumps(body)))
        return {"url": self.endpoint.url(request.path), "body": body}


def prepare_job(
    user: User, connection: Connection, settings: Settings, after: Turn | None, prompt: Prompt | None
) -> Job:
    """Build the request that follows the turn `after`. Raises ValidationError if it cannot be sent."""
    sent = Message("user", prompt.content()) if prompt else None
    endpoint = _endpoint_of(connection)
    history, files = history_up_to(
        after, sent, _fingerprint(endpoint), drop_signatures=bool(settings.without_signatures)
    )
    files += prompt.files if prompt else []
    secrets = {**secrets_for(user, settings.tools), **_inbox_secrets(user, settings)}
    request = ADAPTERS[settings.protocol].build_request(*filled_to_send(settings, history), secrets)
    if not connection.is_managed_by(user):
        _check_shared_key(connection, _fingerprint(endpoint), request, after)
    return _job(user, connection, endpoint, settings, request, secrets, files)


class JobMaker:
    """For many requests to one model with the same tools: what they share is read once. Raises ValidationError."""

    def __init__(self, user: User, connection: Connection, settings: Settings, purpose: str) -> None:
        self._secrets = secrets_for(user, settings.tools)
        request = ADAPTERS[settings.protocol].build_request(settings, [], self._secrets)
        job = _job(user, connection, _endpoint_of(connection), settings, request, self._secrets, [])
        self._job, self._has_shared_key = replace(job, purpose=purpose), not connection.is_managed_by(user)

    def job(self, settings: Settings, history: Sequence[Message], files: Iterable[Attachment]) -> Job:
        request = ADAPTERS[settings.protocol].build_request(*filled_to_send(settings, history), self._secrets)
        if self._has_shared_key:
            _check_shared_key(self._job.connection, "", request, None)
        return replace(self._job, settings=settings, request=request, files={str(file.pk): file for file in files})


def job_for_request(user: User, connection: Connection, settings: Settings, request: Request) -> Job:
    """For a request that was not built here. Raises ValidationError if it may not be sent."""
    endpoint = _endpoint_of(connection)
    if not connection.is_managed_by(user):
        _check_shared_key(connection, _fingerprint(endpoint), request, None)
    return _job(user, connection, endpoint, settings, request, {}, [])


def _check_shared_key(connection: Connection, fingerprint: str, request: Request, after: Turn | None) -> None:
    """A shared key opens its whole project, so a request may name only what is allowed or was made for this thread."""
    # The one id that the playground adds is of a run in this thread under this key, and the replay goes without it.
    named = project_resources((request.replay or request).body, connection.base_url)
    doubtful = [name for name in named if not connection.allows_resource(name)]
    if doubtful and after:
        same_key = Q(run__stored_under=fingerprint) | Q(run__stored_under="")
        replies = Turn.objects.filter(same_key, thread=after.thread_id, run__connection=connection)
        made = project_resources({"replies": list(replies.values_list("content", flat=True))}, connection.base_url)
        doubtful = [name for name in doubtful if name not in made]
    if doubtful:
        message = _(
            "%(name)s is stored under a key that others share. Use a connection of your own, or ask an "
            "administrator to allow it."
        )
        if connection.team_id:
            message = _("%(name)s is stored under the team's key. Ask the team's owner to allow it.")
        raise ValidationError(message, params={"name": doubtful[0][:200]})


def job_to_follow(user: User, connection: Connection, settings: Settings) -> Job:
    """For background work that was started before. Its request is never sent. Raises ValidationError."""
    try:
        secrets = secrets_for(user, settings.tools)
    except ValidationError:
        secrets = {}
    request = ADAPTERS[settings.protocol].build_request(replace(settings, tools=[]), [])
    hidden = {**secrets, **_inbox_secrets(user, settings)}
    return _job(user, connection, _endpoint_of(connection), settings, request, hidden, [])


def with_current_key(job: Job) -> Job:
    connection = Connection.objects.filter(pk=job.connection.pk, base_url=job.endpoint.base_url).first()
    try:
        return replace(job, endpoint=replace(job.endpoint, key=connection.endpoint().key)) if connection else job
    except UpstreamError:
        return job


def _inbox_secrets(user: User, settings: Settings) -> Secrets:
    answers: list[tuple[Any, Any]] = inbox_wanted.send(None, user=user) if settings.webhook_inbox else []
    return {name: secret for _receiver, secrets in answers for name, secret in secrets.items()}


def _endpoint_of(connection: Connection) -> Endpoint:
    try:
        return connection.endpoint()
    except UpstreamError as error:
        raise ValidationError(f"{error.failure.message} {ADVICE[error.failure.kind].remedy}") from None


def _fingerprint(endpoint: Endpoint) -> str:
    """Tells one upstream project from another without giving its key away."""
    return salted_hmac("project", f"{endpoint.base_url}\n{endpoint.key}", algorithm="sha256").hexdigest()


def _job(
    user: User,
    connection: Connection,
    endpoint: Endpoint,
    settings: Settings,
    request: Request,
    secrets: Secrets,
    files: list[Attachment],
) -> Job:
    endpoint = replace(endpoint, other_secrets=tuple(value for each in secrets.values() for value in each.values()))
    facts, by_id = model_facts(connection, request.model), {str(file.pk): file for file in files}
    return Job(user, connection, endpoint, connection.is_trusted(), settings, facts, request, by_id)


def store_prompt(user: User, thread_id: int, parent: Turn | None, prompt: Prompt) -> Turn:
    turn = Turn.objects.create(
        thread_id=thread_id,
        parent=parent,
        author=user,
        role="user",
        content=prompt.content(),
        is_mocked=prompt.is_mocked,
    )
    TurnFile.objects.bulk_create(TurnFile(turn=turn, attachment=file) for file in prompt.files)
    return turn


def store_run(job: Job, parent: Turn, worker: str) -> Run:
    """Add a running reply under `parent`. Call it in a transaction. Raises ValidationError past a limit or budget."""
    if not job.purpose and len(running_threads(job.user)) >= limits.RUNS_AT_ONCE_PER_USER:
        message = _("You have %(limit)d replies running, which is the limit. Wait for one, or stop one.")
        raise ValidationError(message, params={"limit": limits.RUNS_AT_ONCE_PER_USER})
    team_id = job.connection.team_id
    reservation = reserve(job.user, team_id, job.request, job.facts, sizes_of(job.files.values())) if team_id else None
    allowance = reservation.output_allowance if reservation else None
    run = new_run(job, parent, worker, allowance)
    save_new_runs([run])
    if reservation:
        hold(run, reservation)
    return run


def save_new_runs(runs: Sequence[Run]) -> None:
    """With no regard for limits or budgets, which are the caller's to check."""
    Turn.objects.bulk_create(run.turn for run in runs)
    Run.objects.bulk_create(runs)


def new_run(job: Job, parent: Turn, worker: str, allowance: int | None) -> Run:
    """Unsaved, as is its turn."""
    turn = Turn(
        thread_id=parent.thread_id, parent=parent, author=job.user, role="model", protocol=job.settings.protocol
    )
    return Run(
        turn=turn,
        user=job.user,
        connection=job.connection,
        connection_name=job.connection.label,
        team_id=job.connection.team_id,
        output_allowance=allowance,
        is_simulated=job.connection.is_simulated,
        purpose=job.purpose,
        model=job.request.model,
        settings=job.settings.to_json(),
        request=job.record_of(job.within(allowance).request),
        stored_under="" if job.settings.store is False and not job.request.is_background else job.fingerprint,
        output=job.request.output.kind,
        drops_signatures=bool(job.settings.without_signatures),
        is_background=job.request.is_background,
        asks_for_plan=job.request.is_background and bool(job.settings.agent and job.settings.collaborative_planning),
        worker=worker,
    )
