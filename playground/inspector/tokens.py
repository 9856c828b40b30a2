"""How many tokens a planned request has, against the model's limit."""

from dataclasses import dataclass, replace

from channels.db import database_sync_to_async
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.core import outbound
from playground.gemini.counting import count_tokens, counting_request, means_no_counting
from playground.gemini.errors import UpstreamError
from playground.gemini.estimates import estimate_input_tokens
from playground.gemini.media import encode_body
from playground.gemini.output_limits import asks_an_agent
from playground.gemini.protocols import ADAPTERS
from playground.inspector.planning import Plan
from playground.runs.jobs import Job, prepare_job
from playground.runs.ledger.reserving import sizes_of
from playground.runs.uploads import too_large_to_send_inline

REMEMBERED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Count:
    tokens: int
    limit: int | None
    is_estimate: bool = True
    remark: str = ""

    @property
    def is_over(self) -> bool:
        return self.limit is not None and self.tokens > self.limit


def estimated(job: Job) -> Count:
    return Count(estimate_input_tokens(job.request, sizes_of(job.files.values())), job.facts.input_token_limit)


async def counted(plan: Plan) -> Count:
    """By the upstream, which is sent the content. Failing that, the estimate with the reason."""
    job = plan.job
    estimate: Count = await database_sync_to_async(estimated)(job)
    lacking_key = f"no-token-counting:{job.fingerprint}:{job.endpoint.version}"
    lacking = replace(estimate, remark=_("This connection does not count tokens."))
    if await cache.aget(lacking_key):
        return lacking
    try:
        path, body = await database_sync_to_async(_question)(plan)
        tokens = await count_tokens(outbound.client(job.is_trusted), job.endpoint, path, body)
    except ValidationError as error:
        return replace(estimate, remark=" ".join(error.messages))
    except UpstreamError as error:
        if means_no_counting(error.failure):
            await cache.aset(lacking_key, True, REMEMBERED_SECONDS)
            return lacking
        return replace(estimate, remark=f"{_('The upstream did not count them.')} {error.failure.message}")
    remark = "" if job.settings.protocol == "generate" else _("It counted the same content in GenerateContent's form.")
    return Count(tokens, estimate.limit, is_estimate=False, remark=remark)


def _question(plan: Plan) -> tuple[str, bytes]:
    """Raises ValidationError if there is none to ask."""
    job = plan.job
    if asks_an_agent(job.request):
        raise ValidationError(_("An agent's tokens cannot be counted beforehand."))
    if job.settings.protocol != "generate":
        settings = replace(job.settings, protocol="generate", extra={})
        job = prepare_job(job.user, job.connection, settings, plan.after, plan.prompt)
    if not job.request.body.get("contents"):
        raise ValidationError(_("Type a prompt to have it counted."))
    if too_large_to_send_inline(job, job.request):
        raise ValidationError(_("Large files are not uploaded just to be counted."))
    question = counting_request(job.request)
    holders = (holder for holder, _type in ADAPTERS["generate"].media_in(job.request.body))
    return question.path, encode_body(question.body, holders, lambda id: job.files[id].read())
