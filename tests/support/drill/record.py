"""What the drill's users did and were told, kept apart from the server."""

from collections import Counter
from dataclasses import dataclass, field

from tests.support.drill.upstream import pieces_of


@dataclass
class Accepted:
    """A prompt that the server answered with a running reply."""

    username: str
    prompt: str
    run: int
    saw_middle: bool = False
    saw_unsaved: bool = False
    status_seen: str = ""
    """How the reply ended on the user's socket."""
    may_be_cut: bool = False
    """Whether a server died while it ran."""
    keeps_opening: bool = False
    """Whether its first half must outlive that death."""

    @property
    def manner(self):
        return self.prompt.split()[0]

    @property
    def opening(self):
        return "".join(pieces_of(self.prompt)[0])

    @property
    def whole_text(self):
        return self.opening + "".join(pieces_of(self.prompt)[1])


@dataclass
class Record:
    accepted: list = field(default_factory=list)
    acknowledged: list = field(default_factory=list)
    """The ids of deliveries that an inbox answered with 200."""
    uploads: list = field(default_factory=list)
    """The user, id and bytes of each file that was taken."""
    evaluations: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    """Every answer that was not a success."""
    faults: list = field(default_factory=list)
    deaths_and_returns: int = 0
    """Odd while a server is down."""

    def summary(self):
        counts = Counter(each.status_seen for each in self.accepted).most_common()
        endings = ", ".join(f"{count} {status}" for status, count in counts)
        return (
            f"faults: {', '.join(self.faults)}\n"
            f"prompts accepted: {len(self.accepted)} ({endings})\n"
            f"deliveries acknowledged: {len(self.acknowledged)}; files taken: {len(self.uploads)}; "
            f"evaluations finished: {len(self.evaluations)}\n"
            f"said to be unsaved: {len(self.refusals)} requests, "
            f"{sum(each.saw_unsaved for each in self.accepted)} replies"
        )
