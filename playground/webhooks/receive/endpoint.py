"""Where senders post. The signature stands in for a sign-in and a CSRF token."""

from asgiref.sync import sync_to_async
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.log import log_response
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from playground.core.live import layer, push, user_group
from playground.runs.service import wake_run
from playground.webhooks.models.inbox import Verdict
from playground.webhooks.receive.access import open_inbox
from playground.webhooks.receive.incoming import Incoming
from playground.webhooks.receive.judging import judge
from playground.webhooks.receive.keeping import Outcome, keep


@login_not_required
@csrf_exempt
@require_POST
async def receive(request: HttpRequest, token: str) -> HttpResponse:
    inbox = await sync_to_async(open_inbox)(token)
    if inbox is None:
        return _answer(404, "There is no inbox at this address.")
    incoming = await sync_to_async(Incoming.read)(request)
    judgement = await judge(inbox.owner, incoming)
    outcome = await sync_to_async(keep)(inbox, incoming, judgement)
    if outcome is Outcome.REPEATED:
        return _answer(200, "Already received.")
    if outcome is Outcome.TOO_MANY:
        return _answer(429, "Too many deliveries. Try again in a minute.", {"Retry-After": "60"})

    await layer().group_send(user_group(inbox.pk), push(inbox=True))
    if judgement.verdict in (Verdict.EARLY, Verdict.NO_KEYS):
        later = _answer(503, "The signature cannot be checked yet. Try again.")
        # Otherwise Django would log the path, which holds the token.
        log_response("A delivery could not be checked yet", response=later, request=request, level="warning")
        return later
    if not judgement.verdict.is_verified:
        # The reason would tell a stranger which runs and secrets exist.
        return _answer(401, "Refused. The inbox shows its owner why.")
    if (run := judgement.run) and run.is_background and run.is_running:
        await wake_run(run.pk, run.worker)
    return _answer(200, "Received.")


def _answer(status: int, text: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain; charset=utf-8", status, headers=headers)
