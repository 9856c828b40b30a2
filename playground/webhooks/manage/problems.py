"""Why an operation did not happen, in plain words."""

from dataclasses import replace

from django.utils.translation import gettext as _

from playground.connections.diagnosis import Verdict, explain
from playground.gemini.errors import Kind, UpstreamError
from playground.rendering.characters import displayable


class RefusedError(Exception):
    """The playground itself declines."""

    def __init__(self, headline: str, remedy: str) -> None:
        super().__init__(headline)
        self.verdict = Verdict("bad", headline, remedy)


def verdict_on(error: UpstreamError | RefusedError) -> Verdict:
    """The usual advice, except where that speaks of runs and models."""
    if isinstance(error, RefusedError):
        return error.verdict
    verdict = explain(replace(error.failure, message=displayable(error.failure.message)))
    if error.failure.kind == Kind.GONE:
        headline = _("The service no longer has this webhook")
        return replace(verdict, headline=headline, explanation=_("It was removed elsewhere. Press Refresh."))
    if error.failure.is_transient or error.failure.kind in (Kind.DAILY_QUOTA, Kind.CUT):
        return replace(verdict, explanation=_("Try again later."))
    if error.failure.kind == Kind.PERMISSION:
        return replace(verdict, explanation=_("Check that the key may manage its project's webhooks."))
    return verdict
