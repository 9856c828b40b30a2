"""What to tell a user about each kind of failure: what happened, then what to do."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from playground.gemini.errors import Kind

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Advice:
    headline: "StrOrPromise"
    remedy: "StrOrPromise"
    concerns_connection: bool = False


ADVICE = {
    Kind.KEY: Advice(_("The API key was refused"), _("Type the key again in the connection, or make a new one."), True),
    Kind.PERMISSION: Advice(
        _("This key may not do that"),
        _("Check that the API is enabled for the key's project, and that the key may use this model and any files."),
        True,
    ),
    Kind.LOCATION: Advice(
        _("The API is not offered where this server is"), _("Use a gateway or a proxy in a supported region."), True
    ),
    Kind.BILLING: Advice(_("The account has run out of credit"), _("Top up its balance, or use another key."), True),
    Kind.MODEL: Advice(_("The model was not found"), _("Check how the model id is spelled, or choose another model.")),
    Kind.ADDRESS: Advice(
        _("Nothing answers this call at that address"),
        _("Check the connection's base URL and API version, and the model id."),
        True,
    ),
    Kind.NO_INTERACTIONS: Advice(
        _("This connection has no Interactions API"), _("Switch the API to GenerateContent, or use another connection.")
    ),
    Kind.NO_FILES_API: Advice(
        _("These files are too large to send inline, and this connection has no Files API"),
        _("Attach smaller files or a URL, or use a connection to Google."),
    ),
    Kind.NO_WEBHOOKS: Advice(
        _("This connection has no Webhooks API"),
        _("Have the playground deliver the webhook, or use another connection."),
    ),
    Kind.GONE: Advice(_("The service no longer has this run"), _("What arrived is kept. Retry to start a new one.")),
    Kind.NOT_CANCELLED: Advice(
        _("The service did not confirm the cancellation"),
        _("The playground has given the run up, but the service may finish and bill it."),
    ),
    Kind.REDIRECT: Advice(
        _("The address redirects elsewhere"),
        _("Redirects are not followed, to keep the key safe. Use the final address as the base URL."),
        True,
    ),
    Kind.REQUEST: Advice(_("The request was refused"), _("Change the setting or input that the message names.")),
    Kind.TOO_LARGE: Advice(
        _("The request is too large"), _("Shorten the prompt, attach less, or start a new conversation.")
    ),
    Kind.SIGNATURE: Advice(
        _("The thought signatures in the history were refused"),
        _("This happens after a change of connection. Retry without signatures; the text of the history is kept."),
    ),
    Kind.BLOCKED: Advice(_("The output was blocked"), _("Reword the prompt, or review the safety settings.")),
    Kind.BROKEN_OUTPUT: Advice(_("The model's output was unusable"), _("Retry, or simplify the request.")),
    Kind.RATE: Advice(
        _("Too many requests"), _("Wait a moment and retry, or choose a model with a higher rate limit.")
    ),
    Kind.DAILY_QUOTA: Advice(
        _("The daily quota is used up"), _("Choose another model or key, enable billing, or come back tomorrow.")
    ),
    Kind.BUSY: Advice(_("The service is busy or failing"), _("Retry in a moment, or choose another model.")),
    Kind.CANCELLED: Advice(_("The service cancelled the request"), _("Retry.")),
    Kind.UNREADABLE: Advice(
        _("The answer is not from a Gemini API"),
        _("Check that the base URL is the API's address and not a web page's, then retry."),
        True,
    ),
    Kind.NOT_SENT: Advice(_("The request was not sent"), _("It cost nothing. See to the cause, then retry.")),
    Kind.EMPTY: Advice(_("The answer held no reply"), _("Retry. If it happens again, check the base URL."), True),
    Kind.ENDLESS: Advice(
        _("The reply grew past this server's limit"), _("What arrived is kept. Set a limit on output tokens and retry.")
    ),
    Kind.IMPORTED: Advice(_("This reply had failed before it was imported"), _("Retry, or go on without it.")),
    Kind.UNANSWERED: Advice(_("This was imported without a reply"), _("Press Retry to send it.")),
    Kind.UNREACHABLE: Advice(
        _("The service could not be reached"),
        _("Check the base URL, and this server's network and proxy settings."),
        True,
    ),
    Kind.CERTIFICATE: Advice(
        _("A secure connection could not be made"),
        _("Check that the address speaks HTTPS and that this server trusts its certificate."),
        True,
    ),
    Kind.PRIVATE_ADDRESS: Advice(
        _("That address is private"), _("Use a public address, or ask an administrator to allow this host."), True
    ),
    Kind.TIMEOUT: Advice(_("The service did not answer in time"), _("Retry, or check that it is running.")),
    Kind.CUT: Advice(_("The reply was cut off"), _("What arrived is kept. Retry, or ask the model to continue.")),
    Kind.SHUTDOWN: Advice(
        _("The server stopped during this reply"), _("What arrived is kept. Retry, or ask the model to continue.")
    ),
    Kind.INTERNAL: Advice(
        _("Something went wrong in the playground"), _("Retry. If it happens again, the server's log has the cause.")
    ),
}
