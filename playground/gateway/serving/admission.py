"""From a call to a started run. It is all done in one visit to a thread, as the caller's first token waits for it."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import may_use
from playground.connections.models import Connection
from playground.conversations.titles import title_for
from playground.core import limits
from playground.gateway import bodies
from playground.gateway.access import takes_tokens_of
from playground.gateway.models import Capture, Token
from playground.gateway.serving.calls import Call
from playground.gateway.serving.errors import ApiError
from playground.gateway.serving.passage import Passage
from playground.gateway.tokens import digest_of
from playground.gemini.extra import spelling
from playground.gemini.generate.request import output_of
from playground.gemini.json_types import JsonObject, parse_json
from playground.gemini.output_limits import output_limit_in, service_tier
from playground.gemini.reply import Status
from playground.gemini.seam import Output, Request, UnsendableError
from playground.gemini.settings import Settings
from playground.runs.jobs import Job, Prompt, job_for_request
from playground.runs.models import Purpose, Run, Thread, Turn
from playground.runs.service import start_run

# Writing more than this would hold the call up.
STORED_AT_ONCE_BYTES = 128 * limits.KILOBYTE
_LIVE_TOKENS = Token.objects.filter(revoked_at=None, owner__is_active=True).select_related("owner", "connection")


@dataclass(frozen=True)
class Admitted:
    """A started run, and what is still to be stored of its request."""

    run_id: int
    prompt_id: int
    content: JsonObject | None
    files: list[bodies.InlineFile]

    def store_the_rest(self) -> None:
        if self.content:
            Turn.objects.filter(pk=self.prompt_id).update(content=self.content)
        for file in self.files:
            bodies.keep_file(self.prompt_id, file)


def authenticate(call: Call) -> Token:
    """Raises ApiError."""
    try:
        return _LIVE_TOKENS.get(digest=digest_of(call.secret))
    except Token.DoesNotExist:
        raise _unknown_token() from None


def admit(call: Call, passage: Passage) -> Admitted:
    """Raises ApiError."""
    token = authenticate(call)
    connection = _connection_of(token)
    body = _parsed(passage.body, is_checked=bool(connection.team_id) or not connection.is_managed_by(token.owner))
    holders = list(bodies.media_holders(body))
    if len(holders) > limits.API_FILES_PER_CALL:
        message = _("A request can hold at most %(limit)d inline files.") % {"limit": limits.API_FILES_PER_CALL}
        raise ApiError(400, message, "TOO_MANY_FILES")
    files = bodies.take_media(holders, token.owner_id)
    kept, secrets = bodies.without_secrets(body)
    job = _job(call, token.owner, connection, body)
    passage.expect(job.request, job.endpoint)
    job = replace(
        job,
        endpoint=replace(job.endpoint, version=call.version, other_secrets=tuple(secrets)),
        request=replace(job.request, body=kept),
        files={str(file.attachment.pk): file.attachment for file in files},
        purpose=Purpose.API,
        relay=passage,
    )
    content = {"contents": kept["contents"]} if "contents" in kept else {}
    is_light = len(passage.body) - sum(len(file.data) for file in files) <= STORED_AT_ONCE_BYTES
    with transaction.atomic():
        _take_a_place(token)
        thread = Thread.objects.create()
        prompt = Turn.objects.create(
            thread=thread, author=token.owner, role="user", content=content if is_light else {}
        )
        try:
            run = start_run(job, prompt)
        except ValidationError as error:
            raise ApiError(429, error.messages[0], "BUDGET_EXCEEDED") from None
        Capture.objects.create(
            run=run,
            owner=token.owner,
            token=token,
            path=f"/{call.version}/{call.path}",
            title=title_for(Prompt(bodies.text_of(bodies.last_prompt(kept)))),
            field_order=list(kept),
            had_secrets=bool(secrets) or len(kept) < len(body),
            expires_at=run.started_at + timedelta(days=token.keep_days),
        )
    return Admitted(run.pk, prompt.pk, None if is_light else content, files)


def _unknown_token() -> ApiError:
    return ApiError(401, _("API key not valid. Create a token on the playground's API page."), "API_KEY_INVALID")


def _connection_of(token: Token) -> Connection:
    connection = token.connection
    if connection is None or not may_use(token.owner, connection):
        message = _("This token's connection is gone, or is no longer yours to use. Create a token for another.")
        raise ApiError(403, message, "CONNECTION_GONE")
    if not takes_tokens_of(connection, token.owner):
        message = _("This token's connection takes no API calls of yours. Ask whoever manages it to allow guests.")
        raise ApiError(403, message, "GUESTS_NOT_ALLOWED")
    return connection


def _parsed(content: bytes, is_checked: bool) -> JsonObject:
    """A body that is checked must have one reading, since the upstream gets its bytes and not what we read in them."""
    try:
        body = parse_json(content.decode("utf-8-sig"), object_pairs_hook=_without_repeats if is_checked else None)
        if not isinstance(body, dict):
            raise ValueError(_("It must be an object"))
        if is_checked:
            _without_repeats([(spelling(name), None) for name in body])
    except ValueError as error:
        where = f": line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        cause = _("It is not UTF-8") if isinstance(error, UnicodeError) else getattr(error, "msg", error)
        message = _("Invalid JSON payload received. %(cause)s.") % {"cause": f"{cause}{where}"}
        raise ApiError(400, message, "INVALID_JSON") from None
    return body


def _without_repeats(pairs: list[tuple[str, Any]]) -> JsonObject:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError(_("An object has the same field twice"))
    return fields


def _job(call: Call, user: User, connection: Connection, body: JsonObject) -> Job:
    output = Output()
    # What is wrong with a request is for the upstream to say.
    with suppress(UnsendableError):
        output = output_of(body)
    request = Request(call.path, body, "contents", output, call.model, is_streamed=call.is_streamed)
    settings = Settings(
        model=call.model,
        stream=call.is_streamed,
        max_output_tokens=output_limit_in(body),
        service_tier=service_tier(body),
    )
    try:
        return job_for_request(user, connection, settings, request)
    except ValidationError as error:
        raise ApiError(403, error.messages[0], "NOT_ALLOWED") from None


def _take_a_place(token: Token) -> None:
    """Under these locks, a revocation either comes first or finds the run, and the count cannot change."""
    list(User.objects.select_for_update().filter(pk=token.owner_id).values_list("pk"))
    if not Token.objects.filter(pk=token.pk, revoked_at=None).update(last_used_at=timezone.now()):
        raise _unknown_token()
    # Asked for by purpose, the database might go through all of the user's past calls.
    running = Run.objects.filter(status=Status.RUNNING, user=token.owner_id).values_list("purpose", flat=True)
    if list(running).count(Purpose.API) >= limits.API_CALLS_AT_ONCE_PER_USER:
        message = _("You have %(limit)d calls running, which is the limit. Try again when one has ended.")
        raise ApiError(429, message % {"limit": limits.API_CALLS_AT_ONCE_PER_USER}, "TOO_MANY_CALLS")
