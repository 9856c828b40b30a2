from playground.accounts.models import User
from playground.core.requests import HtmxRequest


class SignedInRequest(HtmxRequest):
    """A request that has passed the sign-in middleware, for the type checker."""

    user: User
