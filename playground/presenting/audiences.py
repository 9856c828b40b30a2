from django.http import QueryDict

from playground.runs.audiences import Audience


def projector(query: QueryDict) -> Audience:
    """A presenter's screen is seen by a room, so it shows no more than a link does."""
    return Audience("link", shows_thinking=query.get("thinking") == "1")
