"""Tries a connection, and says in plain words whether it works or what is wrong."""

import json
from contextlib import aclosing
from dataclasses import dataclass, replace
from urllib.parse import quote

import httpx
from asgiref.sync import sync_to_async
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from playground.connections.advice import ADVICE
from playground.connections.catalog import refresh_models
from playground.connections.models import Connection, Version
from playground.core import outbound
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.transport import exchange

TRIAL_SECONDS = 30
QUOTED_CHARACTERS = 500
_TRIAL_BODY = json.dumps(
    {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}], "generationConfig": {"maxOutputTokens": 1}}
).encode()
_ANSWER_FIELDS = {"candidates", "promptFeedback", "usageMetadata"}
# After any other failure of the list, generating may still work: gateways refuse unknown routes in every way.
_NO_ANSWER = (Kind.UNREACHABLE, Kind.CERTIFICATE, Kind.PRIVATE_ADDRESS, Kind.TIMEOUT)


@dataclass(frozen=True)
class Verdict:
    tone: str
    """The notice's class: good, warn or bad."""
    headline: str
    explanation: str
    quoted: str = ""
    """What the upstream or the network said."""


async def diagnose(connection: Connection) -> Verdict:
    try:
        endpoint = connection.endpoint()
    except UpstreamError as error:
        return replace(explain(error.failure), headline=_("The key cannot be read"))
    failure = await refresh_models(connection)
    if failure is None and (count := len(connection.listed_models)):
        found = ngettext("It offers %(count)d model.", "It offers %(count)d models.", count) % {"count": count}
        return Verdict("good", _("The connection works"), found)
    if failure and failure.kind in _NO_ANSWER:
        return explain(failure)
    client = outbound.client(await sync_to_async(connection.is_trusted)())
    return await _diagnose_without_list(client, endpoint, next(reversed(connection.edited_models), DEFAULT_MODEL))


def explain(failure: Failure) -> Verdict:
    advice = ADVICE[failure.kind]
    status = f"HTTP {failure.status}" if failure.status else ""
    # JSON can carry a lone surrogate, which no page can.
    message = failure.message[:QUOTED_CHARACTERS].encode(errors="replace").decode()
    quoted = ": ".join(filter(None, [status, message]))
    return Verdict("warn" if failure.is_transient else "bad", str(advice.headline), str(advice.remedy), quoted)


async def _diagnose_without_list(client: httpx.AsyncClient, endpoint: Endpoint, model_id: str) -> Verdict:
    failure = await _generate_one_token(client, endpoint, model_id)
    names = {"model": model_id, "version": endpoint.version}
    if failure is None:
        answered = _("%(model)s answered. The service gave no list of models, so the built-in one is offered.")
        return Verdict("good", _("The connection works"), answered % names)
    if failure.kind == Kind.MODEL:
        headline = _("The service answers, but has no %(model)s") % names
        remedy = _("It gave no list of models. Add one that it has on the Models page, then test again.")
        return replace(explain(failure), tone="warn", headline=headline, explanation=remedy)
    if failure.kind == Kind.ADDRESS:
        names["other"] = other = next(version for version in Version.values if version != endpoint.version)
        if await _generate_one_token(client, replace(endpoint, version=other), model_id) is None:
            remedy = _("Nothing answers under %(version)s, but %(other)s works. Edit the connection and choose it.")
            return Verdict("bad", _("The API version is wrong"), remedy % names)
    return explain(failure)


async def _generate_one_token(client: httpx.AsyncClient, endpoint: Endpoint, model_id: str) -> Failure | None:
    path = f"models/{quote(model_id, safe='')}:generateContent"
    try:
        async with aclosing(exchange(client, endpoint, "POST", path, _TRIAL_BODY, TRIAL_SECONDS)) as answers:
            event = await anext(answers, None)
    except UpstreamError as error:
        return error.failure
    return None if event and _ANSWER_FIELDS & event[1].keys() else Failure(Kind.UNREADABLE)
