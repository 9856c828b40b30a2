"""How an evaluation answers an upstream that refuses it: more slowly, or by pausing."""

from dataclasses import dataclass, field
from time import monotonic

from django.utils.translation import gettext as _

from playground.connections.advice import ADVICE
from playground.gemini.errors import Failure, Kind

ERRORS_IN_A_ROW = 5
RATE_LIMITS_IN_A_ROW = 20
LONGEST_DELAY_SECONDS = 900
USUAL_DELAY_SECONDS = 1
MESSAGE_CHARACTERS = 300
# A few rows may cause these, and would then stop the evaluation each time that it was resumed.
_MAY_BE_THE_ROWS = (Kind.REQUEST, Kind.TOO_LARGE, Kind.EMPTY, Kind.ENDLESS, Kind.CUT, Kind.BUSY, Kind.TIMEOUT)


def words_for(failure: Failure) -> str:
    advice = ADVICE[failure.kind]
    return " ".join(filter(None, [f"{advice.headline}.", failure.message[:MESSAGE_CHARACTERS], str(advice.remedy)]))


class Throttle:
    """Halves the calls at once for each wave of 429s, and adds one back for each round of answers."""

    def __init__(self, most: int) -> None:
        self._most, self._limit = most, float(most)
        self._quiet_until = self._wave_ends = 0.0

    @property
    def calls_at_once(self) -> int:
        return 0 if monotonic() < self._quiet_until else int(self._limit)

    def note_refusal(self, until: float) -> None:
        if (now := monotonic()) >= self._wave_ends:
            self._limit = max(1.0, self._limit / 2)
            self._wave_ends = now + USUAL_DELAY_SECONDS
        self._quiet_until, self._wave_ends = max(self._quiet_until, until), max(self._wave_ends, until)

    def note_answer(self) -> None:
        self._limit = min(self._most, self._limit + 1 / self._limit)


@dataclass
class Pause:
    reason: str
    cell_ids: list[int] = field(default_factory=list)
    """Those whose errors say nothing about them. They wait again."""


class Streaks:
    """Notices when a variant or a judge fails in the same way time after time."""

    def __init__(self) -> None:
        self._streaks: dict[str, tuple[tuple[Kind, str], list[int]]] = {}

    def note_answer(self, source: str) -> None:
        self._streaks.pop(source, None)

    def note_failure(self, source: str, cell_id: int, failure: Failure) -> Pause | None:
        is_doubtful, is_rate = failure.kind in _MAY_BE_THE_ROWS, failure.kind == Kind.RATE
        same = (failure.kind, failure.message if is_doubtful else "")
        if source not in self._streaks or self._streaks[source][0] != same:
            self._streaks[source] = (same, [])
        cell_ids = self._streaks[source][1]
        cell_ids.append(cell_id)
        if failure.kind == Kind.DAILY_QUOTA or (is_rate and (failure.retry_after or 0) > LONGEST_DELAY_SECONDS):
            return Pause(words_for(failure), [cell_id])
        if len(cell_ids) < (RATE_LIMITS_IN_A_ROW if is_rate else ERRORS_IN_A_ROW):
            return None
        reason = _("Several calls in a row failed in the same way. %(error)s") % {"error": words_for(failure)}
        return Pause(reason, [] if is_doubtful else list(cell_ids))
